-- name: scores
FROM scaling_scores WHERE model = ? ORDER BY doc_id, class;
