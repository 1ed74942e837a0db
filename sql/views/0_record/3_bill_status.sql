-- The view bill_status for the bill_id of the named table. It reads only their legislatures.
CREATE MACRO legisdb_internal.status_of(wanted) AS TABLE
WITH _bills AS (
    SELECT b.bill_id, b.legislature, b.session, b.bill_type
    FROM bills AS b
    SEMI JOIN query_table(wanted) AS w ON b.bill_id = w.bill_id
),

_homes AS (SELECT DISTINCT legislature FROM _bills),

steps AS (
    SELECT
        bill_id, stage, date,
        list_position(
            ['introduced', 'referred', 'reported', 'passed_origin', 'passed_second', 'vetoed', 'enacted'], stage
        ) AS progress
    FROM actions SEMI JOIN _bills USING (bill_id)
    WHERE stage IS NOT NULL
),

reached AS (
    SELECT
        bill_id,
        first({ 'stage': stage, 'date': date } ORDER BY progress DESC, date) FILTER (progress IS NOT NULL) AS furthest,
        max(date) FILTER (stage = 'failed') AS failed_on,
        bool_or(stage = 'failed') AS has_failed,
        max(date) FILTER (stage IN ('passed_origin', 'passed_second')) AS passed_on
    FROM steps
    GROUP BY bill_id
),

-- A defeat stands unless the bill passed on that day or later, or reached the executive.
status AS (
    SELECT
        bill_id,
        CASE
            WHEN
                has_failed AND coalesce(furthest.stage NOT IN ('vetoed', 'enacted'), true)
                AND coalesce(failed_on > passed_on, furthest.stage IS DISTINCT FROM 'passed_second')
                THEN { 'stage': 'failed', 'date': failed_on }
            ELSE furthest
        END AS latest
    FROM reached
),

events AS (
    SELECT b.legislature, b.session, a.date FROM actions AS a JOIN bills AS b USING (bill_id)
    UNION ALL
    SELECT legislature, session, date FROM rollcalls
),

spans AS (
    SELECT legislature, session, min(date) AS opened, max(date) AS closed, median(date)::DATE AS middle
    FROM events AS e
    SEMI JOIN _homes AS h ON e.legislature IS NOT DISTINCT FROM h.legislature
    GROUP BY legislature, session
),

-- A session is over once a later regular one has begun, or the record passes a Congress's last day,
-- or nothing has happened in it for two years. Bills can be filed before the old session ends.
ended AS (
    SELECT s.legislature, s.session
    FROM spans AS s
    JOIN spans AS other ON s.legislature IS NOT DISTINCT FROM other.legislature
    WHERE
        s.closed < current_date - INTERVAL 2 YEAR
        OR CASE
            WHEN s.legislature = 'us' AND regexp_full_match(s.session, '\d{1,3}')
                THEN other.closed >= make_date(1789 + 2 * try_cast(s.session AS INTEGER), 1, 3)
            ELSE
                other.opened > s.middle AND other.closed > s.closed
                AND NOT regexp_matches(other.session, '(?i)special|extra|\d\W?(x|s+|e)\d*$')
        END
    GROUP BY s.legislature, s.session
)

SELECT
    bill_id, s.latest.stage AS stage, s.latest.date AS date,
    CASE
        WHEN stage IS NULL THEN NULL
        WHEN stage IN ('enacted', 'vetoed', 'failed') THEN false
        WHEN stage = legisdb_internal.last_stage(b.legislature, b.bill_type) THEN false
        ELSE NOT EXISTS (
            FROM ended AS e
            WHERE e.legislature IS NOT DISTINCT FROM b.legislature AND e.session IS NOT DISTINCT FROM b.session
        )
    END AS pending
FROM _bills AS b
LEFT JOIN status AS s USING (bill_id);

-- One row a bill: the furthest stage in its actions, the day it got there, and whether it could
-- still go further. All three are NULL for a bill with no history.
CREATE VIEW bill_status AS FROM legisdb_internal.status_of('bills');
