-- import_votes holds a batch's votes. import_plan has one row for each source's roll of a roll
-- call that several report: its slot, its priority (0 is best) and whether it is kept.

-- name: append
INSERT INTO votes BY NAME SELECT * EXCLUDE (legisdb_slot) FROM import_votes {order};

-- name: by_roll_call
ORDER BY legisdb_slot

-- name: stored_rolls
WITH sizes AS (
    SELECT rollcall_id, count(*) AS size FROM votes GROUP BY rollcall_id
)
SELECT rollcall_id, coalesce(size, 0), source_id, precedence
FROM sizes
-- An election's roll may have no row in votes.
FULL JOIN (
    SELECT row_key AS rollcall_id, source_id, precedence FROM provenance WHERE table_name = 'votes'
) USING (rollcall_id)
WHERE rollcall_id IN (FROM import_row_keys)
ORDER BY rollcall_id;

-- name: digests
WITH offered AS (
    SELECT legisdb_slot, {columns} FROM import_votes
    UNION ALL
    SELECT plan.slot, {columns}
    FROM votes JOIN (SELECT slot, stored_as FROM import_plan) AS plan
        ON plan.stored_as = votes.rollcall_id
)
SELECT legisdb_slot, sum(hash(concat_ws('|', {columns}))) FROM offered GROUP BY legisdb_slot;

-- name: pool
CREATE OR REPLACE TEMP TABLE import_pool AS
WITH offered AS (
    SELECT * EXCLUDE (rollcall_id) FROM import_votes
    UNION ALL BY NAME
    SELECT plan.slot AS legisdb_slot, votes.* EXCLUDE (rollcall_id)
    FROM votes JOIN import_plan AS plan ON plan.stored_as = votes.rollcall_id
)
SELECT plan.rollcall_id, plan.priority AS legisdb_priority, plan.kept AS legisdb_kept, offered.*
FROM offered JOIN import_plan AS plan ON plan.slot = offered.legisdb_slot;

-- name: differences
SELECT best.rollcall_id, best.legislator_id, best.legisdb_slot, other.legisdb_slot,
    best.position, other.position
FROM import_pool AS best JOIN import_pool AS other USING (rollcall_id, legislator_id)
WHERE best.legisdb_priority = 0 AND other.position <> best.position
ORDER BY ALL;

-- name: tallies
SELECT legisdb_slot, position, count(*) FROM import_pool GROUP BY ALL;

-- name: resolve
-- The votes as they should stand, and how many of them are new or altered.
CREATE OR REPLACE TEMP TABLE import_resolved AS
SELECT rollcall_id, legislator_id, arg_min(
    COLUMNS(* EXCLUDE (rollcall_id, legislator_id, legisdb_slot, legisdb_priority, legisdb_kept)),
    legisdb_priority
)
FROM import_pool WHERE legisdb_kept GROUP BY rollcall_id, legislator_id;
CREATE OR REPLACE TEMP TABLE import_before AS
SELECT * EXCLUDE (legisdb_slot, legisdb_priority, legisdb_kept)
FROM import_pool WHERE legisdb_slot < 0;
CREATE OR REPLACE TEMP TABLE import_altered AS
SELECT rollcall_id, count(*) FILTER (net > 0) AS gained, count(*) FILTER (net < 0) AS lost
FROM (
    SELECT * EXCLUDE (legisdb_sign), sum(legisdb_sign) AS net
    FROM (
        SELECT *, 1 AS legisdb_sign FROM import_resolved
        UNION ALL BY NAME
        SELECT *, -1 AS legisdb_sign FROM import_before
    )
    GROUP BY ALL
)
WHERE net <> 0 GROUP BY rollcall_id;
SELECT coalesce(sum(greatest(gained - lost, 0)), 0), coalesce(sum(lost), 0) FROM import_altered;

-- name: replace
DELETE FROM votes WHERE rollcall_id IN (
    SELECT stored_as FROM import_plan SEMI JOIN import_altered USING (rollcall_id)
);
INSERT INTO votes BY NAME
FROM import_resolved SEMI JOIN import_altered USING (rollcall_id)
ORDER BY rollcall_id, legislator_id;

-- name: drop_merged_repeats
-- Where two ids proved to be one person, a vote cast beats an absence.
DELETE FROM votes WHERE rowid IN (
    SELECT rowid FROM votes
    WHERE legislator_id IN (SELECT new_id FROM import_renames WHERE id_column = 'legislator_id')
    QUALIFY row_number() OVER (PARTITION BY rollcall_id, legislator_id ORDER BY position) > 1
);

-- name: drop_repeated_others
DELETE FROM other_positions WHERE rowid IN (
    SELECT rowid FROM other_positions
    QUALIFY row_number() OVER (PARTITION BY rollcall_id, kind, legislator_id ORDER BY label) > 1
);

-- name: stage_others
CREATE OR REPLACE TEMP TABLE import_others AS
SELECT
    coalesce(roll.new_id, new.rollcall_id) AS rollcall_id,
    new.kind,
    coalesce(person.new_id, new.legislator_id) AS legislator_id,
    arg_min_null(new.position, new.priority) AS position,
    arg_min_null(new.label, new.priority) AS label
FROM import_rows AS new
LEFT JOIN import_renames AS roll
    ON roll.id_column = 'rollcall_id' AND roll.old_id = new.rollcall_id
LEFT JOIN import_renames AS person
    ON person.id_column = 'legislator_id' AND person.old_id = new.legislator_id
GROUP BY ALL;

-- name: drop_corrected_others
DELETE FROM other_positions AS old USING import_others AS new
WHERE old.rollcall_id = new.rollcall_id AND old.kind = new.kind
    AND old.legislator_id IS NOT DISTINCT FROM new.legislator_id
    AND old.label IS DISTINCT FROM new.label;

-- name: add_others
INSERT INTO other_positions BY NAME
SELECT new.* FROM import_others AS new
ANTI JOIN other_positions AS old
    ON old.rollcall_id = new.rollcall_id AND old.kind = new.kind
    AND old.legislator_id IS NOT DISTINCT FROM new.legislator_id
ORDER BY ALL;
