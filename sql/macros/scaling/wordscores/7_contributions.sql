-- The top words of each text, by the size of their contribution; all of them if top is NULL.
-- pulls holds (doc_id, term, count, word_score, contribution).
CREATE MACRO top_contributions(pulls, top) AS TABLE
SELECT
    p.doc_id,
    row_number() OVER (PARTITION BY p.doc_id ORDER BY abs(p.contribution) DESC, p.term) AS rank,
    p.term, p.count, p.word_score, p.contribution
FROM query_table(pulls) p
QUALIFY top IS NULL OR rank <= top
ORDER BY p.doc_id, rank;

-- Each word's share f(w) (S(w) - centre) of its text's mean word score, so that a text's shares add
-- up to its raw score less the centre. anchors is one row with a column centre.
CREATE MACRO contribution_formula(counts, scores, anchors) AS TABLE
WITH _cn_words AS (
    SELECT c.doc_id, c.term, sum(c.count) AS count, s.score
    FROM query_table(counts) c JOIN query_table(scores) s ON s.term = c.term
    WHERE c.count > 0
    GROUP BY c.doc_id, c.term, s.score
)
SELECT
    w.doc_id, w.term, w.count, w.score AS word_score,
    w.count / sum(w.count) OVER (PARTITION BY w.doc_id) * (w.score - a.centre) AS contribution
FROM _cn_words w, query_table(anchors) a;

-- The words that drive each text's Wordscores: the top ones by their pull away from the mean
-- reference score, which is the score of a word that every reference uses equally.
CREATE MACRO word_contributions(
    counts, refs, top := 10, smooth := 0, scale := 'linear', pool := false,
    whole_vocabulary := false, vocab := NULL
) AS TABLE
WITH _wc_counts AS MATERIALIZED (FROM scaling_counts(counts, vocab)),
_wc_references AS MATERIALIZED (
    FROM reference_counts('_wc_counts', refs, smooth, scale, pool, whole_vocabulary)
),
_wc_words AS MATERIALIZED (FROM word_score_formula('_wc_references', smooth, scale)),
_wc_anchors AS (FROM reference_anchors('_wc_references', '_wc_words')),
_wc_pulls AS (FROM contribution_formula('_wc_counts', '_wc_words', '_wc_anchors'))
FROM top_contributions('_wc_pulls', top);
