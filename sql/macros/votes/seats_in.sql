-- Who held a seat, and when, in a legislature, session and chamber (NULL for any). A date that
-- service does not state is the member's first or last appearance; it stays NULL, meaning
-- open-ended, for those on the chamber's earliest or latest well-attended roll call.
CREATE MACRO seats_in(in_legislature, in_session, in_chamber) AS TABLE
WITH _cast AS MATERIALIZED (
    SELECT r.legislature, r.session, r.chamber, r.date, list(v.legislator_id) AS voters
    FROM votes AS v
    JOIN rollcalls AS r USING (rollcall_id)
    WHERE
        in_scope(r.legislature, in_legislature) AND in_scope(r.session, in_session)
        AND in_scope(r.chamber, in_chamber)
    GROUP BY r.legislature, r.session, r.chamber, r.date, v.rollcall_id
),

_attended AS (
    SELECT
        *,
        2 * len(voters) >= max(len(voters)) OVER (PARTITION BY legislature, session, chamber) AS is_full
    FROM _cast
),

_bounded AS (
    SELECT
        legislature, session, chamber, date, voters,
        min(date) FILTER (is_full) OVER _body AS opened,
        max(date) FILTER (is_full) OVER _body AS latest
    FROM _attended
    WINDOW _body AS (PARTITION BY legislature, session, chamber)
),

_seen AS (
    SELECT
        legislator_id, legislature, session, chamber,
        if(min(date) > min(opened), min(date), NULL) AS first_seen,
        if(max(date) < max(latest), max(date), NULL) AS last_seen
    FROM (SELECT * EXCLUDE (voters), unnest(voters) AS legislator_id FROM _bounded)
    GROUP BY legislator_id, legislature, session, chamber
),

_stated AS (
    FROM service AS s
    WHERE
        in_scope(s.legislature, in_legislature) AND in_scope(s.session, in_session)
        AND in_scope(s.chamber, in_chamber)
),

_seats AS (
    SELECT
        coalesce(s.legislator_id, a.legislator_id) AS legislator_id,
        coalesce(s.legislature, a.legislature) AS legislature,
        coalesce(s.session, a.session) AS session,
        coalesce(s.chamber, a.chamber) AS chamber,
        s.party,
        coalesce(s.start_date, a.first_seen) AS start_date,
        coalesce(s.end_date, a.last_seen) AS end_date
    FROM _stated AS s
    FULL JOIN _seen AS a
        ON s.legislator_id = a.legislator_id AND s.session = a.session AND s.chamber = a.chamber
        AND s.legislature IS NOT DISTINCT FROM a.legislature
)

SELECT s.* REPLACE (coalesce(s.party, l.party) AS party)
FROM _seats AS s
LEFT JOIN legislators AS l USING (legislator_id);
