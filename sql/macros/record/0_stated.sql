-- The rows of rollcalls whose ids the table named by among has, with only what a source or the user
-- stated, and NULL for what legisdb inferred.
CREATE MACRO legisdb_internal.stated_rollcalls(among) AS TABLE
SELECT r.* REPLACE (
    nullif(r.venue, i.venue) AS venue,
    nullif(r.category, i.category) AS category,
    nullif(r.is_passage, i.is_passage) AS is_passage,
    nullif(r.requires, i.requires) AS requires
)
FROM (FROM rollcalls SEMI JOIN query_table(among) USING (rollcall_id)) AS r
LEFT JOIN (FROM legisdb_internal.inferred_kinds SEMI JOIN query_table(among) USING (rollcall_id)) AS i
    ON r.rollcall_id = i.rollcall_id;
