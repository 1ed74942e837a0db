-- name: all_due
CREATE OR REPLACE TEMP TABLE kinds_due AS SELECT rollcall_id FROM rollcalls;

-- name: keep_format_1
-- A file of format 1 gains its venues, and keeps every other value until its next import. Its readers
-- of state files stored guesses as if they were stated, so those are now marked as inferred.
UPDATE rollcalls AS r SET
    category = nullif(r.category, i.category),
    is_passage = nullif(r.is_passage, i.is_passage),
    requires = nullif(r.requires, i.requires)
FROM legisdb_internal.inferred_kinds AS i
WHERE r.rollcall_id = i.rollcall_id;

UPDATE legisdb_internal.inferred_kinds SET category = NULL, is_passage = NULL, requires = NULL, n_votes = NULL;

UPDATE legisdb_internal.inferred_kinds AS i SET category = r.category, is_passage = r.is_passage
FROM rollcalls AS r
WHERE r.rollcall_id = i.rollcall_id AND r.category <> 'election' AND r.rollcall_id IN (
    SELECT p.row_key
    FROM legisdb_internal.provenance AS p
    JOIN legisdb_internal.sources AS s USING (source_id)
    WHERE
        p.table_name = 'rollcalls' AND list_contains(p.fields, 'category')
        AND s.format IN ('legiscan_csv', 'legiscan_json', 'openstates_csv')
);
