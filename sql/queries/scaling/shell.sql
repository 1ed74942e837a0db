-- name: method
SELECT method FROM models WHERE name = ?;

-- name: scores
FROM scaling_scores WHERE model = ? ORDER BY doc_id, class;
