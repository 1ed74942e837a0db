-- The view attendance for one legislature, session and chamber (NULL for any).
CREATE MACRO attendance_in(in_legislature, in_session, in_chamber) AS TABLE
WITH _floor AS MATERIALIZED (
    SELECT r.rollcall_id, r.date, r.body AS body_key, dense_rank() OVER (ORDER BY r.body) AS body
    FROM legisdb_internal.floor_rollcalls(in_legislature, in_session, in_chamber) AS r
),

-- Rolls on which nobody is known to have voted count for no one.
_unvoted AS MATERIALIZED (
    SELECT rollcall_id
    FROM _floor
    ANTI JOIN (
        SELECT DISTINCT v.rollcall_id FROM votes AS v JOIN _floor USING (rollcall_id) WHERE v.position <> 'absent'
    ) USING (rollcall_id)
),

_seats AS MATERIALIZED (
    SELECT
        b.body, s.legislator_id, s.legislature, s.session, s.chamber, s.is_delegate,
        coalesce(s.start_date, DATE '0001-01-01') AS since, coalesce(s.end_date, DATE '9999-12-31') AS until
    FROM seats_in(in_legislature, in_session, in_chamber) AS s
    LEFT JOIN (SELECT DISTINCT body, body_key FROM _floor) AS b
        ON legisdb_internal.body_key(s.legislature, s.session, s.chamber) = b.body_key
),

-- Each spell begins after the member's earlier ones have ended. The first takes the undated rolls.
_spells AS MATERIALIZED (
    SELECT
        body, legislator_id, until, max(until) OVER _earlier IS NULL AS is_first,
        greatest(since, max(until) OVER _earlier + 1) AS since
    FROM _seats
    WHERE body IS NOT NULL AND NOT is_delegate
    WINDOW _earlier AS (
        PARTITION BY body, legislator_id ORDER BY _seats.since, until ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    )
),

_held AS (
    SELECT s.body, s.legislator_id, sum(d.n_held) AS n_seated, 0 AS n_voted
    FROM (SELECT body, date, count(*) AS n_held FROM _floor ANTI JOIN _unvoted USING (rollcall_id) GROUP BY body, date) AS d
    JOIN _spells AS s ON d.body = s.body AND coalesce(d.date BETWEEN s.since AND s.until, s.is_first)
    GROUP BY s.body, s.legislator_id
),

-- A vote outside a member's stated dates still shows that they sat for it.
_listed AS (
    SELECT
        r.body, v.legislator_id, count(*) FILTER (s.body IS NULL) AS n_seated,
        count(*) FILTER (v.position <> 'absent') AS n_voted
    FROM votes AS v
    JOIN _floor AS r USING (rollcall_id)
    ANTI JOIN _unvoted USING (rollcall_id)
    LEFT JOIN _spells AS s
        ON r.body = s.body AND v.legislator_id = s.legislator_id
        AND coalesce(r.date BETWEEN s.since AND s.until, s.is_first)
    GROUP BY r.body, v.legislator_id
)

SELECT
    legislator_id, m.legislature, m.session, m.chamber,
    sum(d.n_seated)::BIGINT AS n_seated, sum(d.n_voted)::BIGINT AS n_voted
FROM (FROM _held UNION ALL FROM _listed) AS d
JOIN (SELECT DISTINCT body, legislator_id, legislature, session, chamber FROM _seats) AS m USING (body, legislator_id)
GROUP BY legislator_id, m.legislature, m.session, m.chamber;
