-- Fills the blanks in rollcalls. kinds_changed is left with the roll calls that this altered.
CREATE OR REPLACE TEMP TABLE kinds_changed AS
SELECT
    r.rollcall_id, r.legislature, r.session, r.chamber, r.date,
    coalesce(r.venue, i.venue) AS venue,
    coalesce(r.category, i.category) AS category,
    coalesce(r.is_passage, i.is_passage) AS is_passage,
    coalesce(r.requires, i.requires) AS requires
FROM kinds_rollcalls AS r
JOIN kinds_inferred AS i USING (rollcall_id)
EXCEPT
SELECT rollcall_id, legislature, session, chamber, date, venue, category, is_passage, requires
FROM rollcalls
SEMI JOIN kinds_rollcalls USING (rollcall_id);

UPDATE rollcalls AS r SET venue = c.venue, category = c.category, is_passage = c.is_passage, requires = c.requires
FROM kinds_changed AS c
WHERE r.rollcall_id = c.rollcall_id;

DELETE FROM legisdb_internal.inferred_kinds WHERE n_votes IS NULL OR rollcall_id IN (FROM kinds_due);
INSERT INTO legisdb_internal.inferred_kinds BY NAME FROM kinds_inferred;

DROP TABLE kinds_due;
DROP TABLE kinds_rollcalls;
DROP TABLE kinds_wording;
DROP TABLE kinds_venues;
DROP TABLE kinds_inferred;
