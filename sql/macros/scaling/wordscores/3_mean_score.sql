-- Each text's mean word score T, over its n scored tokens, and the standard error of that mean:
-- sqrt(sum f(w) (S(w) - T)^2 / n), where f(w) = count / n. scores holds (term, score).
CREATE MACRO text_score_formula(counts, scores) AS TABLE
WITH _tf_words AS MATERIALIZED (
    SELECT c.doc_id, c.count, s.score
    FROM query_table(counts) c LEFT JOIN query_table(scores) s ON s.term = c.term
),
_tf_means AS MATERIALIZED (
    SELECT
        w.doc_id,
        sum(w.count) AS n_tokens,
        sum(CASE WHEN w.score IS NULL THEN 0 ELSE w.count END) AS n_scored,
        sorted_sum(w.count * w.score) / nullif(n_scored, 0) AS score
    FROM _tf_words w
    GROUP BY w.doc_id
)
SELECT
    m.doc_id,
    m.score,
    sqrt(sorted_sum(w.count * (w.score - m.score) * (w.score - m.score))) / m.n_scored AS se,
    m.n_scored,
    m.n_tokens
FROM _tf_means m JOIN _tf_words w ON w.doc_id = m.doc_id
GROUP BY m.doc_id, m.score, m.n_scored, m.n_tokens;
