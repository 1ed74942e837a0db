-- name: any
-- Whether any chamber has both unnumbered roll calls and ones that Voteview's ids do not reach.
CREATE OR REPLACE TEMP TABLE import_unmatched AS
SELECT rollcall_id, session, chamber, date, starts_with(rollcall_id, 'voteview:') AS bare
FROM rollcalls
WHERE legislature = 'us'
    AND (bare OR rollcall_id NOT IN (SELECT rollcall_id FROM rollcall_ids WHERE scheme = 'voteview'))
QUALIFY count(DISTINCT bare) OVER (PARTITION BY session, chamber) = 2;
SELECT count(*) FROM import_unmatched;

-- name: profiles
-- Each such roll call's yeas and nays by state. Voteview codes an election's winner as yea.
WITH places AS (
    SELECT rollcall_id, label, rank() OVER (PARTITION BY rollcall_id ORDER BY count(*) DESC) AS place
    FROM other_positions WHERE kind = 'election' GROUP BY rollcall_id, label
),
sides AS (
    SELECT rollcall_id, legislator_id, position = 'yea' AS yea
    FROM votes SEMI JOIN import_unmatched USING (rollcall_id) WHERE position IN ('yea', 'nay')
    UNION ALL
    SELECT rollcall_id, legislator_id, place = 1
    FROM other_positions JOIN places USING (rollcall_id, label) WHERE place <= 2
),
by_state AS (
    SELECT sides.rollcall_id, l.state, count(*) FILTER (yea) AS yeas, count(*) FILTER (NOT yea) AS nays
    FROM sides JOIN legislators AS l USING (legislator_id)
    -- Delegates may have no line in an .ord file.
    WHERE coalesce(l.state, '') NOT IN ('XX', 'AS', 'DC', 'GU', 'MP', 'PR', 'VI')
    GROUP BY ALL
)
SELECT r.rollcall_id, r.session, r.chamber, r.date, r.bare,
    try_cast(regexp_extract(r.rollcall_id, if(r.bare, '-(\d+)$', '^[hs](\d+)-'), 1) AS INTEGER)
        AS number,
    regexp_matches(r.rollcall_id, '^[hs]\d+-\d+\.\d{3}[13579]$') AS first_year,
    list(s.state) AS states, list(s.yeas) AS yeas, list(s.nays) AS nays
FROM import_unmatched AS r JOIN by_state AS s USING (rollcall_id)
GROUP BY ALL
ORDER BY r.rollcall_id;

-- name: hold
INSERT INTO held_votes
SELECT held.row_key, votes.legislator_id, votes.position
FROM votes JOIN import_row_keys AS held ON votes.rollcall_id = 'voteview:' || held.row_key
ORDER BY ALL;

-- name: overruled
CREATE OR REPLACE TEMP TABLE import_overruled AS
SELECT rollcall_id, id FROM rollcall_ids
WHERE inferred
    AND (id IN (SELECT id FROM import_rows) OR rollcall_id IN (SELECT rollcall_id FROM import_rows));

-- name: held
FROM held_votes WHERE voteview_id IN (SELECT id FROM import_overruled) ORDER BY ALL;

-- name: release
DELETE FROM held_votes WHERE voteview_id IN (SELECT id FROM import_overruled);
DELETE FROM rollcall_ids WHERE inferred AND id IN (SELECT id FROM import_overruled);
DELETE FROM provenance
WHERE table_name = 'rollcall_ids'
    AND row_key IN (SELECT rollcall_id || ' | voteview | ' || id FROM import_overruled);
-- Only Voteview gives these kinds, so they follow its id.
UPDATE other_positions AS p SET rollcall_id = coalesce(stated.rollcall_id, 'voteview:' || o.id)
FROM import_overruled AS o LEFT JOIN import_rows AS stated USING (id)
WHERE p.rollcall_id = o.rollcall_id AND p.kind IN ('president', 'pair', 'announced');
