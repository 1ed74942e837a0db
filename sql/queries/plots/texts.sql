-- Texts' scores, and the columns that group them.

-- name: texts
-- Naive Bayes has no scale, so a text's place is its log odds: of the last class if there are two,
-- and otherwise of its own against the runner-up.
WITH classes AS (
    SELECT count(DISTINCT class) AS n, min(class) AS low, max(class) AS high
    FROM scaling_scores WHERE model = $model
),

texts AS (
    SELECT
        doc_id, name, party, date, predicted, score, ci_low, ci_high, ref_score,
        max(log_joint, 2) AS best
    FROM document_scores
    WHERE model = $model
    GROUP BY ALL
)

SELECT
    doc_id AS id,
    if(name IS NULL OR count(*) OVER (PARTITION BY name) > 1, doc_id, name) AS label,
    CASE
        WHEN n > 0 THEN coalesce(predicted, 'None')
        WHEN ref_score IS NULL THEN 'Scored'
        ELSE 'Reference'
    END AS "group",
    coalesce(score, (best[1] - best[2]) * if(n = 2 AND predicted = low, -1, 1)) AS x,
    ci_low, ci_high,
    CASE
        WHEN n = 0 THEN 'Score'
        WHEN n = 2 THEN format('Log odds of {} against {}', high, low)
        ELSE 'Log odds of the predicted class against the next'
    END AS axis,
    party, predicted, year(date)::VARCHAR AS year
FROM texts, classes
ORDER BY doc_id;

-- name: source_table
-- The table of texts that was fitted, if it is still here, and otherwise documents.
SELECT coalesce(any_value(t.table_name), 'documents') AS name
FROM models AS m
JOIN information_schema.columns AS t ON lower(m.options ->> 'documents') = lower(t.table_name)
WHERE m.name = $model AND lower(t.column_name) = 'doc_id' AND t.table_schema = 'main'
    AND t.table_catalog IN (current_database(), 'temp');

-- name: text_facts
SELECT COLUMNS(lambda c: lower(c) <> 'text')
FROM query_table('"' || replace($source, '"', '""') || '"') AS d
WHERE d.doc_id::VARCHAR IN (SELECT s.doc_id FROM scaling_scores AS s WHERE s.model = $model);
