-- What goes in the page. The temporary tables number its rows from 0, so that the page's data can
-- refer to a row by its place, n. A NULL $legislatures or $sessions stands for all.

-- name: file
SELECT path FROM duckdb_databases() WHERE database_name = current_database();

-- name: known
SELECT legislature, session FROM rollcalls
UNION
SELECT legislature, session FROM bills
UNION
SELECT legislature, session FROM models WHERE session IS NOT NULL;

-- name: covered
-- The chambers and sessions that each model was fitted to. A bill model speaks of other sessions
-- than it learned from, so it has none.
CREATE TEMP TABLE report_covered AS
SELECT DISTINCT p.model, r.legislature, r.session, r.chamber
FROM rollcall_params AS p
JOIN rollcalls AS r ON p.rollcall_id = r.rollcall_id
UNION
SELECT model, legislature, session, chamber FROM legisdb_internal.spoken_in()
UNION
SELECT name, legislature, session, chamber
FROM models
WHERE session IS NOT NULL AND kind <> 'bill_model' AND name NOT IN (SELECT model FROM rollcall_params);

-- name: models
SELECT
    m.name, m.family, m.method, m.legislature,
    coalesce(list(DISTINCT [c.legislature, c.session]) FILTER (c.model IS NOT NULL), []) AS sessions
FROM models AS m
LEFT JOIN report_covered AS c ON m.name = c.model
GROUP BY m.name, m.family, m.method, m.legislature;

-- name: evaluations
-- As for a model. One of bills has no sessions, since it bears on the outlook in any.
WITH tested AS (
    SELECT h.evaluation, r.legislature, [r.legislature, r.session] AS session
    FROM heldout_rollcalls AS h
    JOIN rollcalls AS r ON h.rollcall_id = r.rollcall_id
    UNION
    SELECT h.evaluation, b.legislature, NULL
    FROM heldout_bills AS h
    JOIN bills AS b ON h.bill_id = b.bill_id
)

SELECT
    e.evaluation AS name, NULL AS family, e.method,
    CASE WHEN count(DISTINCT t.legislature) = 1 THEN min(t.legislature) END AS legislature,
    coalesce(list(DISTINCT t.session) FILTER (t.session IS NOT NULL), []) AS sessions
FROM evaluations AS e
LEFT JOIN tested AS t ON e.evaluation = t.evaluation
WHERE NOT e.is_baseline
GROUP BY e.evaluation, e.method;

-- name: careers
-- This hides the file's own service from the page's queries, and from the views that they read. It
-- has the whole career of everyone whose party they may ask for.
CREATE TEMP TABLE service AS
FROM service
WHERE legislator_id IN (
    SELECT legislator_id FROM service WHERE coalesce(in_scope(legislature, $legislatures), true)
    UNION ALL
    SELECT legislator_id FROM ideal_points WHERE list_contains($models::VARCHAR[], model)
    UNION ALL
    SELECT legislator_id FROM documents
);

-- name: padded
-- A key by which hr9 comes before hr10.
CREATE TEMP MACRO report_padded(id) AS
regexp_replace(regexp_replace(id, '(\d+)', '00000000\1', 'g'), '0*(\d{9})', '\1', 'g');

-- name: rollcalls
CREATE TEMP TABLE report_rollcalls AS
SELECT
    row_number() OVER (ORDER BY r.date, report_padded(r.session), report_padded(r.rollcall_id), r.rollcall_id) - 1 AS n,
    r.rollcall_id, r.legislature, r.session, r.chamber, r.date, r.bill_id,
    legisdb_internal.body_key(r.legislature, r.session, r.chamber) AS body_key,
    legisdb_internal.on_floor(r.venue) AS on_floor
FROM rollcalls AS r
WHERE in_scope(r.legislature, $legislatures) AND in_scope(r.session, $sessions);

-- name: bills
-- A bill that names no session takes that of its first roll call.
CREATE TEMP TABLE report_bills AS
WITH voted AS (
    SELECT bill_id, first({ 'legislature': legislature, 'session': session } ORDER BY n) AS place
    FROM report_rollcalls
    GROUP BY bill_id
)

SELECT
    row_number() OVER (ORDER BY b.introduced, report_padded(b.bill_id), b.bill_id) - 1 AS n,
    b.bill_id, b.introduced,
    coalesce(b.legislature, v.place.legislature) AS legislature, coalesce(b.session, v.place.session) AS session
FROM bills AS b
LEFT JOIN voted AS v ON b.bill_id = v.bill_id
WHERE v.bill_id IS NOT NULL OR (in_scope(b.legislature, $legislatures) AND in_scope(b.session, $sessions));

-- name: size
SELECT
    (SELECT count(*) FROM votes AS v SEMI JOIN report_rollcalls AS r ON v.rollcall_id = r.rollcall_id),
    (SELECT count(*) FROM report_bills);

-- name: spells
-- Service in a session of which the file has no roll call, bill or model is left out: a roster may
-- list everyone since 1789.
CREATE TEMP TABLE report_spells AS
WITH recorded AS (
    SELECT legislature, session FROM report_rollcalls
    UNION
    SELECT legislature, session FROM report_bills
    UNION
    SELECT legislature, session FROM report_covered
)

SELECT s.*, legisdb_internal.body_key(s.legislature, s.session, s.chamber) AS body_key
FROM seats_in($legislatures, $sessions, NULL) AS s
SEMI JOIN recorded AS r ON s.legislature IS NOT DISTINCT FROM r.legislature AND s.session IS NOT DISTINCT FROM r.session;

-- name: sessions
CREATE TEMP TABLE report_sessions AS
WITH events AS (
    SELECT legislature, session, date FROM report_rollcalls
    UNION ALL
    SELECT legislature, session, introduced FROM report_bills
    UNION ALL
    SELECT b.legislature, b.session, a.date FROM report_bills AS b JOIN actions AS a ON b.bill_id = a.bill_id
    UNION ALL
    SELECT legislature, session, NULL FROM report_spells
),

spans AS (
    SELECT legislature, session, min(date) AS opened, max(date) AS closed FROM events GROUP BY legislature, session
)

SELECT
    row_number() OVER (ORDER BY legislature, opened NULLS FIRST, report_padded(session), session) - 1 AS n,
    *
FROM spans;

-- name: bodies
-- A body is one chamber in one session.
CREATE TEMP TABLE report_bodies AS
WITH bodies AS (
    SELECT body_key, legislature, session, chamber FROM report_rollcalls
    UNION
    SELECT body_key, legislature, session, chamber FROM report_spells
)

SELECT row_number() OVER (ORDER BY s.n, b.chamber) - 1 AS n, b.*, s.n AS session_n
FROM bodies AS b
JOIN report_sessions AS s ON b.legislature IS NOT DISTINCT FROM s.legislature AND b.session IS NOT DISTINCT FROM s.session;

-- name: positions
-- Each row of votes, with the member's party that day.
CREATE TEMP TABLE report_positions AS
SELECT r.n::INTEGER AS rollcall, b.n::INTEGER AS body, v.legislator_id, v.party, v.position
FROM bill_votes AS v
JOIN report_rollcalls AS r ON v.rollcall_id = r.rollcall_id
JOIN report_bodies AS b ON r.body_key = b.body_key
WHERE in_scope(v.legislature, $legislatures) AND in_scope(v.session, $sessions);

-- name: seats
-- One row for a member in a body and party. place is their character in each roll call's string.
CREATE TEMP TABLE report_seats AS
WITH found AS (
    SELECT b.n AS body, s.legislator_id, s.party, s.state, s.district, s.start_date, s.end_date, s.is_delegate, true AS is_seated
    FROM report_spells AS s
    JOIN report_bodies AS b ON s.body_key = b.body_key
    UNION ALL BY NAME
    SELECT DISTINCT body, legislator_id, party, false AS is_seated FROM report_positions
)

SELECT
    body, legislator_id, party, max(state) AS state, max(district) AS district,
    CASE WHEN count(start_date) = count(*) FILTER (is_seated) THEN min(start_date) END AS since,
    CASE WHEN count(end_date) = count(*) FILTER (is_seated) THEN max(end_date) END AS until,
    coalesce(bool_or(is_delegate), false) AS is_delegate,
    row_number() OVER (PARTITION BY body ORDER BY legislator_id, since NULLS FIRST, party) - 1 AS place
FROM found
GROUP BY body, legislator_id, party;

-- name: points
-- A model's estimates for those who sat in the page's sessions; all of them, if it names no session.
CREATE TEMP TABLE report_points AS
WITH sat AS (
    SELECT DISTINCT c.model, s.legislator_id, b.session
    FROM report_covered AS c
    JOIN report_bodies AS b ON legisdb_internal.body_key(c.legislature, c.session, c.chamber) = b.body_key
    JOIN report_seats AS s ON b.n = s.body
)

SELECT p.*
FROM legislator_scores AS p
WHERE
    list_contains($models::VARCHAR[], p.model)
    AND (
        $sessions IS NULL OR p.model NOT IN (SELECT model FROM sat)
        OR EXISTS (
            FROM sat
            WHERE sat.model = p.model AND sat.legislator_id = p.legislator_id AND coalesce(p.session = sat.session, true)
        )
    );

-- name: members
CREATE TEMP TABLE report_members AS
WITH ids AS (
    SELECT legislator_id FROM report_seats
    UNION
    SELECT legislator_id FROM report_points
    UNION
    SELECT s.legislator_id FROM sponsors AS s SEMI JOIN report_bills AS b ON s.bill_id = b.bill_id
    UNION
    SELECT d.legislator_id
    FROM documents AS d
    JOIN scaling_scores AS s ON d.doc_id = s.doc_id
    WHERE d.legislator_id IS NOT NULL AND list_contains($models::VARCHAR[], s.model)
    UNION
    SELECT legislator_id FROM legislators WHERE NOT EXISTS (FROM report_sessions)
)

SELECT row_number() OVER (ORDER BY legislator_id) - 1 AS n, legislator_id FROM ids;
