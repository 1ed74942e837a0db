-- name: given
CREATE OR REPLACE TEMP VIEW legisdb_votes AS
SELECT
    given.rollcall_id, given.legislator_id, given.position AS label,
    known.position::ENUM ('yea', 'nay', 'present', 'absent') AS position
FROM given_votes AS given
JOIN legisdb_positions AS known ON known.label IS NOT DISTINCT FROM given.position;

-- Votes that are given need no row in rollcalls, and bring only their own roll calls.
CREATE OR REPLACE TEMP VIEW legisdb_voted AS
FROM (SELECT DISTINCT rollcall_id FROM given_votes) AS ids
LEFT JOIN rollcalls USING (rollcall_id);

-- name: unknown_positions
SELECT rollcall_id, legislator_id, label
FROM legisdb_votes
WHERE rollcall_id IS NULL OR legislator_id IS NULL OR position IS NULL
ORDER BY ALL
LIMIT 1;

-- name: rollcalls
SELECT
    rollcall_id, legislature, session, chamber, date, bill_id, doc_id, question, requires,
    is_passage, coalesce(category = 'election', false) AS is_election,
    CASE WHEN NOT legisdb_internal.in_venue(venue, $venue) THEN 'a ' || coalesce(venue, 'floor') || ' vote' END AS left_out
FROM {rollcalls}
WHERE {legislature} AND {session} AND {chamber}
ORDER BY legislature, chamber, date, rollcall_id;

-- name: extent
SELECT count(*) FROM rollcalls UNION ALL SELECT count(*) FROM legislators;

-- name: n_rollcalls
SELECT count(*) FROM rollcalls WHERE {inside};

-- name: legislators
SELECT legislator_id, name, party FROM legislators ORDER BY legislator_id;

-- name: voters
SELECT legislator_id, name, party
FROM (SELECT DISTINCT legislator_id FROM {votes}) AS voters
LEFT JOIN legislators USING (legislator_id)
ORDER BY legislator_id;

-- name: service
SELECT legislature, session, chamber, legislator_id, party
FROM service
WHERE party IS NOT NULL AND session IS NOT NULL AND {legislature} AND {session};

-- name: latest_parties
SELECT legislator_id, arg_max(party, (length(session), session, since, party)) AS party
FROM legisdb_internal.party_spells(people := 'legisdb_members')
WHERE session IS NOT NULL AND {legislature} AND {session} AND {chamber}
GROUP BY legislator_id;

-- name: size
SELECT count(*) FROM {votes} SEMI JOIN legisdb_rollcalls USING (rollcall_id);

-- name: cells
SELECT rollcalls.place AS rollcall, members.place AS member, enum_code(votes.position) AS position
FROM {votes} AS votes
JOIN legisdb_rollcalls AS rollcalls USING (rollcall_id)
LEFT JOIN legisdb_members AS members USING (legislator_id);
