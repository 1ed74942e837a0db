-- The record, as the page's script reads it. A column named for another table holds a place in it.

-- name: sessions
SELECT legislature, session AS id, opened, closed FROM report_sessions ORDER BY n;

-- name: bodies
SELECT
    b.session_n AS session, b.chamber,
    EXISTS (
        FROM legisdb_internal.chamber_rules() AS c
        WHERE lower(b.legislature) = c.legislature_key AND legisdb_internal.chamber_key(b.legislature, b.chamber) = c.chamber_key
    ) AS has_rules
FROM report_bodies AS b
ORDER BY b.n;

-- name: members
SELECT m.legislator_id AS id, coalesce(l.name, m.legislator_id) AS name, l.party, l.state
FROM report_members AS m
LEFT JOIN legislators AS l ON m.legislator_id = l.legislator_id
ORDER BY m.n;

-- name: seats
SELECT s.body, m.n AS member, s.party, s.state, s.district, s.since, s.until, s.is_delegate
FROM report_seats AS s
JOIN report_members AS m ON s.legislator_id = m.legislator_id
ORDER BY s.body, s.place;

-- name: parties
-- Those with no seat in the page count under no legislature.
WITH held AS (
    SELECT b.legislature, s.party, s.legislator_id
    FROM report_seats AS s
    JOIN report_bodies AS b ON s.body = b.n
    UNION
    SELECT NULL, l.party, l.legislator_id
    FROM legislators AS l
    WHERE
        l.legislator_id IN (SELECT legislator_id FROM report_members)
        AND l.legislator_id NOT IN (SELECT legislator_id FROM report_seats)
)

SELECT legislature, party AS code, count(*) AS size, legisdb_internal.is_independent(party) AS is_independent
FROM held
WHERE party IS NOT NULL
GROUP BY legislature, party
ORDER BY legislature, size DESC, party;

-- name: attendance
SELECT b.n AS body, m.n AS member, a.n_seated, a.n_voted
FROM attendance_in($legislatures, $sessions, NULL) AS a
JOIN report_bodies AS b ON legisdb_internal.body_key(a.legislature, a.session, a.chamber) = b.body_key
JOIN report_members AS m ON a.legislator_id = m.legislator_id
ORDER BY body, member;

-- name: subjects
SELECT
    b.n AS body, m.n AS member, s.subject, s.n_votes, s.n_breaks,
    round(s.party_share, 4) AS party_share
FROM subject_breaks AS s
JOIN report_bodies AS b ON legisdb_internal.body_key(s.legislature, s.session, s.chamber) = b.body_key
JOIN report_members AS m ON s.legislator_id = m.legislator_id
WHERE s.subject IS NOT NULL AND in_scope(s.legislature, $legislatures) AND in_scope(s.session, $sessions)
ORDER BY body, s.subject, member, s.party;

-- name: rollcalls
WITH purposes AS (
    SELECT r.rollcall_id, min(a.purpose) AS purpose, bool_or(NOT r.yea_supports) AS yea_kills
    FROM rollcall_amendments AS r
    SEMI JOIN report_rollcalls AS k ON r.rollcall_id = k.rollcall_id
    JOIN amendments AS a ON r.amendment_id = a.amendment_id
    GROUP BY r.rollcall_id
    HAVING count(*) = 1
)

SELECT
    k.rollcall_id AS id, body.n AS body, k.date, bill.n AS bill, r.question, r.description, p.purpose, p.yea_kills,
    k.on_floor, r.is_passage, r.category, r.result, legisdb_internal.says_carried(r.result) AS says_carried,
    r.requires IS NOT NULL AS states_rule, o.yeas, o.nays, o.seats, o.needed, o.carried, o.rule, o.note
FROM report_rollcalls AS k
JOIN rollcalls AS r ON k.rollcall_id = r.rollcall_id
JOIN report_bodies AS body ON k.body_key = body.body_key
LEFT JOIN report_bills AS bill ON k.bill_id = bill.bill_id
LEFT JOIN outcomes_in($legislatures, $sessions, NULL) AS o ON k.rollcall_id = o.rollcall_id
LEFT JOIN purposes AS p ON k.rollcall_id = p.rollcall_id
ORDER BY k.n;

-- name: widths
-- The length of each roll call's string of votes.
SELECT coalesce(s.width, 0)::BIGINT AS width
FROM report_rollcalls AS r
JOIN report_bodies AS b ON r.body_key = b.body_key
LEFT JOIN (SELECT body, count(*) AS width FROM report_seats GROUP BY body) AS s ON b.n = s.body
ORDER BY r.n;

-- name: votes
-- A letter for each vote: y, n, p or a, in capitals for a break with the party, or u for a member
-- who sat that day but is not on the floor's roll. As in attendance, a delegate sits only when listed.
WITH breaks AS (
    SELECT r.n::INTEGER AS rollcall, p.legislator_id
    FROM party_breaks AS p
    JOIN report_rollcalls AS r ON p.rollcall_id = r.rollcall_id
    WHERE in_scope(p.legislature, $legislatures) AND in_scope(p.session, $sessions)
),

seated AS (
    SELECT r.n::INTEGER AS rollcall, b.n::INTEGER AS body, s.legislator_id, s.party
    FROM report_rollcalls AS r
    JOIN report_bodies AS b ON r.body_key = b.body_key
    JOIN report_spells AS s
        ON r.body_key = s.body_key
        AND coalesce(r.date >= s.start_date, true) AND coalesce(r.date <= s.end_date, true)
    WHERE r.on_floor AND NOT s.is_delegate AND r.n IN (SELECT rollcall FROM report_positions WHERE position <> 'absent')
),

lettered AS (
    SELECT
        v.rollcall, v.body, v.legislator_id, v.party,
        CASE WHEN b.rollcall IS NULL THEN v.position::VARCHAR ELSE upper(v.position::VARCHAR) END AS letter
    FROM report_positions AS v
    LEFT JOIN breaks AS b ON v.rollcall = b.rollcall AND v.legislator_id = b.legislator_id
    UNION ALL
    SELECT s.rollcall, s.body, s.legislator_id, max(s.party), 'u'
    FROM seated AS s
    ANTI JOIN report_positions AS v ON s.rollcall = v.rollcall AND s.legislator_id = v.legislator_id
    GROUP BY s.rollcall, s.body, s.legislator_id
)

SELECT v.rollcall, s.place::INTEGER AS place, ascii(v.letter)::UTINYINT AS letter
FROM lettered AS v
JOIN report_seats AS s ON v.body = s.body AND v.legislator_id = s.legislator_id AND v.party IS NOT DISTINCT FROM s.party;

-- name: bills
WITH backers AS (
    SELECT
        s.bill_id,
        list(m.n ORDER BY m.n) FILTER (s.role IS DISTINCT FROM 'cosponsor') AS sponsors,
        list(m.n ORDER BY m.n) FILTER (s.role = 'cosponsor') AS cosponsors
    FROM sponsors AS s
    JOIN report_members AS m ON s.legislator_id = m.legislator_id
    WHERE s.withdrawn IS NULL AND s.bill_id IN (SELECT bill_id FROM report_bills)
    GROUP BY s.bill_id
),

referred AS (
    SELECT c.bill_id, list(DISTINCT c.committee ORDER BY c.committee) AS committees
    FROM bill_committees AS c
    SEMI JOIN report_bills AS b ON c.bill_id = b.bill_id
    GROUP BY c.bill_id
)

SELECT
    k.bill_id AS id, p.n AS session, b.bill_type AS type, b.number, b.title, k.introduced, b.subject,
    t.stage, t.date AS stage_date, t.pending, legisdb_internal.last_stage(b.legislature, b.bill_type) AS last_stage,
    s.sponsors, s.cosponsors, c.committees
FROM report_bills AS k
JOIN bills AS b ON k.bill_id = b.bill_id
JOIN report_sessions AS p ON k.legislature IS NOT DISTINCT FROM p.legislature AND k.session IS NOT DISTINCT FROM p.session
LEFT JOIN legisdb_internal.status_of('report_bills') AS t ON k.bill_id = t.bill_id
LEFT JOIN backers AS s ON k.bill_id = s.bill_id
LEFT JOIN referred AS c ON k.bill_id = c.bill_id
ORDER BY k.n;

-- name: actions
-- The file does not order one day's steps, so they go by stage, with the chamber of origin first.
SELECT b.n AS bill, a.date, a.chamber, a.stage, a.description
FROM actions AS a
JOIN report_bills AS b ON a.bill_id = b.bill_id
ORDER BY
    b.n, a.date,
    a.chamber IS DISTINCT FROM min(a.chamber) FILTER (a.stage = 'introduced') OVER (PARTITION BY b.n),
    coalesce(
        list_position(
            ['introduced', 'referred', 'reported', '', 'passed_origin', 'passed_second', 'failed', 'vetoed', 'enacted'],
            a.stage
        ),
        4
    ),
    a.description, a.chamber;

-- name: sources
SELECT DISTINCT format FROM legisdb_internal.sources ORDER BY format;

-- name: documents
SELECT count(*) AS n FROM documents;
