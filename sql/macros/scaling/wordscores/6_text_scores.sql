-- The rows of text_scores from a model's parts: word scores, the row of reference_anchors, the
-- references' (doc_id, score), and the rows of bootstrap_errors, if there are any.
CREATE MACRO scored_texts(counts, scores, anchors, refs, errors, rescale) AS TABLE
WITH _st_raw AS MATERIALIZED (
    SELECT
        t.doc_id, t.score, t.n_scored, t.n_tokens, r.score AS ref_score,
        coalesce(e.se, t.se) AS se,
        coalesce(e.below, 1.959963984540054::DOUBLE * t.se) AS below,
        coalesce(e.above, 1.959963984540054::DOUBLE * t.se) AS above
    FROM text_score_formula(counts, scores) t
    LEFT JOIN query_table(errors) e ON e.doc_id = t.doc_id
    LEFT JOIN (
        SELECT r.doc_id::VARCHAR AS doc_id, max(r.score::DOUBLE) AS score
        FROM query_table(relation_name(refs)) r GROUP BY ALL
    ) r ON r.doc_id = t.doc_id
)
SELECT
    t.doc_id,
    (t.score - g.origin) * g.stretch + g.target AS score,
    t.se * g.stretch AS se,
    (t.score - t.below - g.origin) * g.stretch + g.target AS ci_low,
    (t.score + t.above - g.origin) * g.stretch + g.target AS ci_high,
    t.n_scored::BIGINT AS n_scored,
    t.n_tokens::BIGINT AS n_tokens,
    nullif(concat_ws(
        '; ', CASE WHEN t.n_scored > 0 THEN g.note END, coverage_note(t.n_scored, t.n_tokens)
    ), '') AS note,
    t.score AS raw_score,
    t.ref_score
FROM _st_raw t, rescaling_line('_st_raw', anchors, rescale) g
ORDER BY t.doc_id;

-- What is wrong with the options that only text scores have, or NULL.
CREATE MACRO scoring_problem(smooth, scale, rescale, bootstrap) AS
coalesce(
    choice_problem('rescale', rescale, ['none', 'lbg', 'lbg_all', 'mv']),
    CASE
        WHEN NOT coalesce(bootstrap = 0 OR bootstrap BETWEEN 20 AND 10000, false)
        THEN 'bootstrap is a number of draws: 0, or from 20 to 10000.'
        WHEN bootstrap > 0 AND lower(scale) = 'logit' AND smooth = 0
        THEN 'A bootstrap on the logit scale needs smooth above 0, or some draws are infinite.'
    END
);

-- Wordscores for every text in counts, references too, with standard errors and 95% intervals.
-- rescale is none, lbg (over the virgin texts), lbg_all (over all texts) or mv. With bootstrap
-- draws, the errors allow for chance in the references as well as in the text.
CREATE MACRO text_scores(
    counts, refs, smooth := 0, scale := 'linear', rescale := 'none', pool := false,
    whole_vocabulary := false, bootstrap := 0, seed := 0, vocab := NULL
) AS TABLE
WITH _ts_counts AS MATERIALIZED (
    FROM scaling_counts(counts, vocab)
    WHERE no_problem(scoring_problem(smooth, scale, rescale, bootstrap))
),
_ts_references AS MATERIALIZED (
    FROM reference_counts('_ts_counts', refs, smooth, scale, pool, whole_vocabulary)
),
_ts_words AS MATERIALIZED (FROM word_score_formula('_ts_references', smooth, scale)),
_ts_anchors AS (FROM reference_anchors('_ts_references', '_ts_words')),
_ts_errors AS (FROM bootstrap_errors('_ts_counts', '_ts_references', smooth, scale, bootstrap, seed))
FROM scored_texts('_ts_counts', '_ts_words', '_ts_anchors', refs, '_ts_errors', rescale);
