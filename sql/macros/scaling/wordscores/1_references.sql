-- The counts of each Wordscores reference, checked: (draw, ref, score, term, count), where draw is 0.
-- A reference is a text, or all the texts of one score if they are pooled. The logit scale always
-- pools, and puts its two references at -1 and +1. counts comes from scaling_counts.
CREATE MACRO reference_counts(counts, refs, smooth, scale, pool, whole_vocabulary) AS TABLE
WITH _rc_refs AS MATERIALIZED (
    SELECT DISTINCT r.doc_id::VARCHAR AS doc_id, r.score::DOUBLE + 0 AS label
    FROM query_table(relation_name(refs)) r
    WHERE r.score IS NOT NULL
),
_rc_used AS MATERIALIZED (
    SELECT r.doc_id, r.label, c.term, c.count
    FROM query_table(counts) c JOIN _rc_refs r ON r.doc_id = c.doc_id
    WHERE c.count > 0
),
_rc_problem AS (
    SELECT coalesce(
        choice_problem('scale', scale, ['linear', 'logit']),
        smooth_problem(smooth),
        (SELECT p.problem FROM reference_problem(counts, '_rc_refs', refs, 'score') p),
        (
            SELECT format('{} gives ''{}'' a score that is not finite.', refs, min(r.doc_id))
            FROM _rc_refs r WHERE NOT abs(r.label) < 1e100
        ),
        (
            SELECT format(
                'The reference text ''{}'' has no words. Remove it from {}.', min(r.doc_id), refs
            )
            FROM _rc_refs r ANTI JOIN _rc_used u ON u.doc_id = r.doc_id
        ),
        (
            SELECT format(
                'The logit scale needs exactly two reference scores, and {} has {}. '
                || 'Use the linear scale, or keep the two extremes.', refs, count(DISTINCT r.label)
            )
            FROM _rc_refs r HAVING lower(scale) = 'logit' AND count(DISTINCT r.label) > 2
        ),
        (
            SELECT format(
                'Without smoothing, a word that only one side uses has an infinite logit score, '
                || 'and {} do, such as ''{}''. Pass smooth := 0.5, or any number above 0.',
                count(*), min(w.term)
            )
            FROM (
                SELECT u.term FROM _rc_used u
                WHERE lower(scale) = 'logit' AND smooth = 0
                GROUP BY u.term HAVING min(u.label) = max(u.label)
            ) w
        )
    ) AS problem
),
_rc_rows AS (
    FROM _rc_used
    UNION ALL
    -- A count of 0 in one reference puts a word in the vocabulary.
    SELECT r.doc_id, r.label, t.term, 0
    FROM (SELECT DISTINCT c.term FROM query_table(counts) c WHERE c.term IS NOT NULL) t,
        (FROM _rc_refs r ORDER BY r.doc_id LIMIT 1) r
    WHERE whole_vocabulary AND smooth > 0
)
SELECT
    0 AS draw,
    CASE WHEN pool OR lower(scale) = 'logit' THEN u.label::VARCHAR ELSE u.doc_id END AS ref,
    CASE
        WHEN lower(scale) = 'linear' THEN u.label
        WHEN u.label = (SELECT max(r.label) FROM _rc_refs r) THEN 1
        ELSE -1
    END AS score,
    u.term,
    sum(u.count) AS count
FROM _rc_rows u
WHERE (SELECT p.problem IS NULL FROM _rc_problem p)
GROUP BY ALL
UNION ALL
SELECT 0, p.problem, NULL, p.problem, NULL FROM _rc_problem p WHERE NOT no_problem(p.problem);
