-- Who held a seat, and when, in a legislature, session and chamber (NULL for any). A date that
-- service does not state is the member's first or last appearance; it stays NULL, meaning
-- open-ended, for those on the chamber's earliest or latest well-attended roll call.
CREATE MACRO seats_in(in_legislature, in_session, in_chamber) AS TABLE
WITH _held AS MATERIALIZED (
    SELECT r.rollcall_id, r.legislature, r.session, r.chamber, r.date
    FROM rollcalls AS r
    WHERE
        in_scope(r.legislature, in_legislature) AND in_scope(r.session, in_session)
        AND in_scope(r.chamber, in_chamber)
),

_attended AS (
    SELECT
        r.legislature, r.session, r.chamber, r.date,
        2 * v.n >= max(v.n) OVER (PARTITION BY r.legislature, r.session, r.chamber) AS is_full
    FROM _held AS r
    JOIN (
        SELECT rollcall_id, count(*) AS n FROM votes SEMI JOIN _held USING (rollcall_id) GROUP BY ALL
    ) AS v USING (rollcall_id)
),

_bounds AS (
    SELECT legislature, session, chamber, min(date) AS opened, max(date) AS latest
    FROM _attended
    WHERE is_full
    GROUP BY legislature, session, chamber
),

_spans AS (
    SELECT
        v.legislator_id, r.legislature, r.session, r.chamber,
        min(r.date) AS earliest, max(r.date) AS latest
    FROM votes AS v
    JOIN _held AS r USING (rollcall_id)
    GROUP BY v.legislator_id, r.legislature, r.session, r.chamber
),

_seen AS (
    SELECT
        s.legislator_id, s.legislature, s.session, s.chamber,
        CASE WHEN s.earliest > b.opened THEN s.earliest END AS first_seen,
        CASE WHEN s.latest < b.latest THEN s.latest END AS last_seen
    FROM _spans AS s
    JOIN _bounds AS b
        ON s.legislature IS NOT DISTINCT FROM b.legislature
        AND s.session IS NOT DISTINCT FROM b.session AND s.chamber IS NOT DISTINCT FROM b.chamber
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
