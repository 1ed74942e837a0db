-- name: version
SELECT max(version) FROM legisdb_format;

-- name: stamp
INSERT INTO legisdb_format VALUES ($version);

-- name: transaction_id
SELECT txid_current();

-- name: threads
SELECT current_setting('threads');

-- name: relation
SELECT * FROM query_table(relation_name($name));

-- name: insert
INSERT INTO {table} BY NAME SELECT {owner} * FROM legisdb_rows;

-- name: delete
DELETE FROM {table} WHERE {column} = $name;
