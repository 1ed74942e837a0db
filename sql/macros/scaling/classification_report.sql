-- One row for each labelled text: (doc_id, actual, predicted), where predicted is NULL if it has no
-- prediction. predictions has doc_id and predicted, as naive_bayes gives them, or doc_id and class.
CREATE MACRO labelled_predictions(predictions, labels) AS TABLE
WITH _lp_predictions AS (
    FROM query_table(relation_name(predictions))
    UNION ALL BY NAME
    SELECT NULL::VARCHAR AS predicted, NULL::VARCHAR AS class WHERE false
)
SELECT l.doc_id::VARCHAR AS doc_id, min(l.class::VARCHAR) AS actual, min(p.predicted) AS predicted
FROM query_table(relation_name(labels)) l
LEFT JOIN (
    SELECT g.doc_id::VARCHAR AS doc_id, coalesce(g.predicted, g.class) AS predicted FROM _lp_predictions g
) p ON p.doc_id = l.doc_id::VARCHAR
WHERE l.class IS NOT NULL
GROUP BY l.doc_id
HAVING no_problem(CASE
    WHEN count(DISTINCT l.class) > 1
    THEN format('{} gives ''{}'' more than one class. Keep one.', labels, l.doc_id::VARCHAR)
    WHEN count(DISTINCT p.predicted) > 1
    THEN format('{} gives ''{}'' more than one prediction. Keep one.', predictions, l.doc_id::VARCHAR)
    WHEN (SELECT count(coalesce(g.predicted, g.class)) FROM _lp_predictions g) = 0
    THEN format('{} holds no prediction. It needs the columns doc_id and predicted.', predictions)
END);

-- The confusion table: (actual, predicted, n) for every pair of classes. Labelled texts with no
-- prediction are counted under a NULL predicted.
CREATE MACRO confusion_table(predictions, labels) AS TABLE
WITH _cf_texts AS MATERIALIZED (FROM labelled_predictions(predictions, labels)),
_cf_classes AS (
    SELECT t.actual AS class FROM _cf_texts t UNION SELECT t.predicted FROM _cf_texts t
)
SELECT a.class AS actual, p.class AS predicted, count(t.doc_id) AS n
FROM _cf_classes a CROSS JOIN _cf_classes p
LEFT JOIN _cf_texts t ON t.actual = a.class AND t.predicted IS NOT DISTINCT FROM p.class
WHERE a.class IS NOT NULL
GROUP BY a.class, p.class
ORDER BY a.class, p.class;

-- The harmonic mean of a precision and a recall.
CREATE MACRO f1_score(p, r) AS coalesce(2 * p * r / nullif(p + r, 0), 0);

-- Precision, recall and F1 for each class, then their averages on a row with a NULL class. There f1
-- is the harmonic mean of average precision and average recall, and macro_f1 the mean of the classes'
-- F1. A labelled text with no prediction counts as wrong.
CREATE MACRO classification_report(predictions, labels) AS TABLE
WITH _cr_cells AS MATERIALIZED (FROM confusion_table(predictions, labels)),
_cr_classes AS MATERIALIZED (
    SELECT hit.actual AS class, hit.n AS n_correct, a.n AS n_texts,
        hit.n / nullif(g.n, 0) AS p, hit.n / nullif(a.n, 0) AS r
    FROM _cr_cells hit
    JOIN (SELECT c.actual, sum(c.n) AS n FROM _cr_cells c GROUP BY ALL) a ON a.actual = hit.actual
    JOIN (SELECT c.predicted, sum(c.n) AS n FROM _cr_cells c GROUP BY ALL) g ON g.predicted = hit.actual
    WHERE hit.actual = hit.predicted
),
_cr_rows AS (
    FROM _cr_classes
    UNION ALL
    SELECT
        NULL, sum(k.n_correct), sum(k.n_texts),
        coalesce(sorted_sum(k.p), 0) / count(*), sorted_sum(k.r) / count(*)
    FROM _cr_classes k
)
SELECT
    k.class, k.n_texts::BIGINT AS n_texts, k.n_correct::BIGINT AS n_correct,
    (SELECT sum(a.n_correct) / sum(a.n_texts) FROM _cr_classes a) AS accuracy,
    k.p AS "precision", k.r AS recall, f1_score(k.p, k.r) AS f1,
    (SELECT sorted_sum(f1_score(a.p, a.r)) / count(*) FROM _cr_classes a) AS macro_f1
FROM _cr_rows k
WHERE no_problem(
    CASE WHEN k.n_texts IS NULL THEN format('{} gives no text a class.', labels) END
)
ORDER BY k.class NULLS LAST;
