-- name: model_taken
SELECT 1 FROM models WHERE name = $name;

-- name: vocabulary_taken
SELECT 1 FROM vocabularies WHERE vocab = $name;

-- name: evaluation_taken
SELECT 1 FROM evaluations WHERE evaluation = $name;

-- name: names
SELECT name, kind FROM models ORDER BY name;

-- name: describe
SELECT * FROM models WHERE name = $name;

-- name: rows
SELECT * EXCLUDE (model) FROM {table} WHERE model = $name ORDER BY rowid;

-- name: remove
DELETE FROM models WHERE name = $name RETURNING result_tables;

-- name: mark
UPDATE models SET stale = $stale WHERE name = $name AND stale IS DISTINCT FROM $stale;

-- name: stored
SELECT 1 FROM information_schema.tables
WHERE table_catalog = current_database() AND lower(table_name) = lower($name);

-- name: status
SELECT name, kind, method, stale FROM models ORDER BY name;

-- name: method
SELECT method FROM models WHERE name = ?;
