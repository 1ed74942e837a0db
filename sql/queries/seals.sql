-- name: sums
-- For each session of the $legislatures (NULL for any), a sum over the rows that belong to it, and
-- over the people whom they name. One of the parts below joins each row to its sessions p.
WITH rolls AS NOT MATERIALIZED (
    SELECT rollcall_id, legislature, session, bill_id, doc_id
    FROM rollcalls
    WHERE coalesce(list_contains($legislatures::VARCHAR[], lower(legislature)), true)
),

bill_places AS (
    SELECT bill_id, legislature, session FROM rolls
    UNION
    SELECT bill_id, legislature, session
    FROM bills
    WHERE coalesce(list_contains($legislatures::VARCHAR[], lower(legislature)), true)
),

text_places AS (
    SELECT doc_id, legislature, session FROM rolls
    UNION
    SELECT d.doc_id, b.legislature, b.session FROM documents AS d JOIN bill_places AS b USING (bill_id)
)

SELECT p.legislature, p.session, sum(hash(hash(legisdb_row, person.digest)))::VARCHAR AS total
FROM {table} AS legisdb_row
{places}
LEFT JOIN (SELECT legislator_id, hash(legisdb_person) AS digest FROM legislators AS legisdb_person) AS person
    ON {person} = person.legislator_id
GROUP BY p.legislature, p.session;

-- name: by_session
CROSS JOIN (SELECT legisdb_row.legislature, legisdb_row.session) AS p

-- name: by_rollcall_id
JOIN rolls AS p ON legisdb_row.rollcall_id = p.rollcall_id

-- name: by_bill_id
JOIN bill_places AS p ON legisdb_row.bill_id = p.bill_id

-- name: by_doc_id
JOIN text_places AS p ON legisdb_row.doc_id = p.doc_id

-- name: documents
-- By their rows, so that DuckDB can skip the other legislatures' texts.
(FROM documents WHERE rowid IN (SELECT rowid FROM documents SEMI JOIN text_places USING (doc_id)))

-- name: by_amendment_id
JOIN (
    SELECT DISTINCT a.amendment_id, r.legislature, r.session FROM rollcall_amendments AS a JOIN rolls AS r USING (rollcall_id)
) AS p ON legisdb_row.amendment_id = p.amendment_id

-- name: by_legislature
JOIN (SELECT DISTINCT legislature, session FROM rolls) AS p ON lower(legisdb_row.legislature) = lower(p.legislature)

-- name: opening_days
SELECT legislature, session, min(date) FROM rollcalls GROUP BY legislature, session;

-- name: affix
UPDATE models SET seal = new.seal
FROM (SELECT unnest($names::VARCHAR[]) AS name, unnest($seals::VARCHAR[]) AS seal) AS new
WHERE models.name = new.name;
