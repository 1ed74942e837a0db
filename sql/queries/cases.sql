-- name: facts
-- A roll call that names no wording takes its bill's latest version up to that day.
WITH wanted AS (
    SELECT w.place, r.* FROM legisdb_cases AS w LEFT JOIN rollcalls AS r USING (rollcall_id)
),

versions AS (
    SELECT
        wanted.place,
        arg_max(d.doc_id, (coalesce(d.date, '0001-01-01'), d.doc_id)) AS doc_id
    FROM wanted
    JOIN documents AS d USING (bill_id)
    WHERE
        wanted.doc_id IS NULL AND d.legislator_id IS NULL AND coalesce(d.date <= wanted.date, true)
    GROUP BY wanted.place
)

SELECT
    w.rollcall_id, w.legislature, w.session, w.chamber, w.date, w.bill_id, w.question, w.requires,
    w.is_passage, bills.title, coalesce(w.doc_id, versions.doc_id) AS doc_id,
    coalesce(w.bill_id, w.doc_id, w.rollcall_id) AS bill
FROM wanted AS w
LEFT JOIN versions USING (place)
LEFT JOIN bills ON w.bill_id = bills.bill_id
ORDER BY w.place;

-- name: texts
SELECT doc_id, text FROM documents WHERE doc_id IN (SELECT doc_id FROM legisdb_cases);

-- name: serving
-- Without a date, those who are still serving.
WITH latest AS (
    SELECT legislature, session, chamber, max(date) AS day FROM rollcalls GROUP BY ALL
),

held AS (
    SELECT s.*, latest.day
    FROM seats_in($legislature, $session, $chamber) AS s
    LEFT JOIN latest
        ON s.session = latest.session AND s.chamber = latest.chamber
        AND s.legislature IS NOT DISTINCT FROM latest.legislature
),

serving AS (
    SELECT c.place, s.legislator_id, arg_max(s.party, (s.start_date, s.party)) AS party
    FROM legisdb_cases AS c
    JOIN held AS s
        ON c.session IS NOT DISTINCT FROM s.session AND c.chamber IS NOT DISTINCT FROM s.chamber
        AND c.legislature IS NOT DISTINCT FROM s.legislature
    WHERE
        CASE
            WHEN c.date IS NULL THEN s.end_date IS NULL OR s.end_date >= s.day
            ELSE coalesce(s.start_date <= c.date, true) AND coalesce(c.date <= s.end_date, true)
        END
    GROUP BY c.place, s.legislator_id
)

SELECT legislator_id, party, list(place ORDER BY place) AS places
FROM serving
GROUP BY legislator_id, party
ORDER BY legislator_id, party;

-- name: venues
-- Where a draft would be voted on: each chamber of the model's latest session, or of the date's.
WITH fitted AS (
    SELECT * FROM rollcalls
    WHERE
        in_scope(legislature, $legislature) AND in_scope(chamber, $fitted_chamber)
        AND (in_scope(session, $session) OR $date::DATE IS NOT NULL)
),

sessions AS (
    SELECT legislature, session, list(DISTINCT chamber) AS chambers
    FROM fitted
    GROUP BY legislature, session
    ORDER BY
        min(date) <= $date::DATE DESC NULLS LAST,
        if(min(date) > $date::DATE, NULL, min(date)) DESC NULLS LAST,
        min(date), length(session) DESC, session DESC
    LIMIT 1
)

SELECT legislature, session, unnest(chambers) AS chamber FROM sessions ORDER BY chamber;
