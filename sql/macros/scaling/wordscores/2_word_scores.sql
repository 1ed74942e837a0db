-- The score S(w) of each word, from the rows of reference_counts, separately for each draw.
-- With F(r,w) = (count + smooth) / size(r), the linear score is sum F(r,w) A(r) / sum F(r,w)
-- over the references, and the logit score is ln F(high,w) - ln F(low,w).
CREATE MACRO word_score_formula(ref_counts, smooth, scale) AS TABLE
WITH _wf_references AS MATERIALIZED (
    SELECT
        c.draw, c.ref, c.score,
        sum(c.count) + smooth * (SELECT count(DISTINCT v.term) FROM query_table(ref_counts) v) AS size
    FROM query_table(ref_counts) c
    GROUP BY c.draw, c.ref, c.score
),
-- Smoothing adds the same to every word's sums, so no reference is paired with a word it lacks.
_wf_smoothing AS (
    SELECT
        r.draw,
        sorted_sum(smooth / r.size) AS f,
        sorted_sum(smooth / r.size * r.score) AS f_times_score,
        arg_max(r.size, r.score) AS high_size,
        arg_min(r.size, r.score) AS low_size
    FROM _wf_references r
    WHERE r.size > 0
    GROUP BY r.draw
),
_wf_words AS (
    SELECT
        c.draw, c.term,
        sorted_sum(c.count / r.size) AS f,
        sorted_sum(c.count / r.size * r.score) AS f_times_score,
        sum(CASE WHEN r.score > 0 THEN c.count ELSE 0 END) + smooth AS high_count,
        sum(CASE WHEN r.score < 0 THEN c.count ELSE 0 END) + smooth AS low_count
    FROM query_table(ref_counts) c JOIN _wf_references r ON r.draw = c.draw AND r.ref = c.ref
    WHERE c.count + smooth > 0
    GROUP BY c.draw, c.term
)
SELECT
    w.draw, w.term,
    CASE
        WHEN lower(scale) = 'linear' THEN (w.f_times_score + s.f_times_score) / (w.f + s.f)
        ELSE ln(w.high_count / s.high_size) - ln(w.low_count / s.low_size)
    END AS score
FROM _wf_words w JOIN _wf_smoothing s ON s.draw = w.draw;

-- Wordscores, or Bayesscore on the logit scale: (term, score) for each word of the reference texts.
-- counts names a table of (doc_id, term, count), and refs one of (doc_id, score).
CREATE MACRO word_scores(
    counts, refs, smooth := 0, scale := 'linear', pool := false, whole_vocabulary := false,
    vocab := NULL
) AS TABLE
WITH _ws_counts AS MATERIALIZED (FROM scaling_counts(counts, vocab)),
_ws_references AS MATERIALIZED (
    FROM reference_counts('_ws_counts', refs, smooth, scale, pool, whole_vocabulary)
)
SELECT w.term, w.score FROM word_score_formula('_ws_references', smooth, scale) w ORDER BY w.term;
