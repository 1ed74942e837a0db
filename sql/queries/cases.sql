-- name: places
SELECT DISTINCT legislature, session, chamber FROM rollcalls SEMI JOIN legisdb_cases USING (rollcall_id);

-- name: facts
-- A roll call that names no wording takes its bill's latest version up to that day.
WITH wanted AS (
    SELECT
        w.place, r.rollcall_id, r.legislature, r.session, r.chamber, r.date, r.bill_id, r.doc_id, r.question,
        r.requires, r.is_passage, b.title, b.introduced
    FROM legisdb_cases AS w
    LEFT JOIN (FROM rollcalls WHERE in_scope(legislature, $legislature)) AS r USING (rollcall_id)
    LEFT JOIN bills AS b ON r.bill_id = b.bill_id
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
),

-- Those who had signed on by the day of the vote. If it has no date, the original ones.
backing AS (
    SELECT
        w.place, w.legislature, w.session, w.chamber, w.date, s.legislator_id,
        bool_or(s.role IS DISTINCT FROM 'cosponsor') AS is_sponsor
    FROM wanted AS w
    JOIN sponsors AS s USING (bill_id)
    WHERE
        coalesce(s.withdrawn >= w.date, true) AND (
            s.joined IS NULL OR coalesce(
                s.joined <= w.date,
                s.role IS DISTINCT FROM 'cosponsor' OR s.joined <= w.introduced
            )
        )
    GROUP BY w.place, w.legislature, w.session, w.chamber, w.date, s.legislator_id
),

backers AS (
    SELECT
        b.place,
        list(
            {'legislator_id': b.legislator_id, 'party': b.party, 'is_sponsor': b.is_sponsor}
            ORDER BY b.legislator_id
        ) AS backers
    FROM with_party('backing', few := true) AS b
    GROUP BY b.place
)

SELECT
    w.rollcall_id, w.legislature, w.session, w.chamber, w.date, w.bill_id, w.question, w.requires,
    w.is_passage, w.title, coalesce(w.doc_id, versions.doc_id) AS doc_id,
    coalesce(w.bill_id, w.doc_id, w.rollcall_id) AS bill,
    w.introduced, w.majority, coalesce(backers.backers, []) AS backers,
    legisdb_internal.share_in(legisdb_internal.rule_terms(coalesce(w.requires, '1/2'))) AS required_share
FROM legisdb_internal.with_majority('wanted', $legislature, $session, $chamber) AS w
LEFT JOIN backers USING (place)
LEFT JOIN versions USING (place)
ORDER BY w.place;

-- name: chambers
-- Where a draft would be voted on: each chamber of the model's latest session, or of the date's.
WITH fitted AS (
    SELECT * FROM rollcalls
    WHERE
        in_scope(legislature, $legislature) AND in_scope(chamber, $fitted_chamber)
        AND (in_scope(session, $session) OR $date::DATE IS NOT NULL) AND legisdb_internal.on_floor(venue)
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

-- name: bills
-- Bills as they stood on a day, or else as they stand. session is NULL if that has had no floor vote.
WITH wanted AS (FROM bills WHERE bill_id IN (SELECT unnest($ids::VARCHAR[]))),

versions AS (
    SELECT bill_id, arg_max(doc_id, (coalesce(date, '0001-01-01'), doc_id)) AS doc_id
    FROM documents
    SEMI JOIN wanted USING (bill_id)
    WHERE legislator_id IS NULL AND coalesce(date <= $date::DATE, true)
    GROUP BY bill_id
),

backers AS (
    SELECT
        bill_id,
        list(legislator_id) FILTER (role IS DISTINCT FROM 'cosponsor') AS sponsors,
        list(legislator_id) FILTER (role = 'cosponsor') AS cosponsors
    FROM sponsors
    SEMI JOIN wanted USING (bill_id)
    SEMI JOIN legislators USING (legislator_id)
    WHERE coalesce(joined <= $date::DATE, true) AND coalesce(withdrawn >= $date::DATE, withdrawn IS NULL)
    GROUP BY bill_id
),

sat AS (SELECT DISTINCT legislature, session FROM rollcalls WHERE legisdb_internal.on_floor(venue))

SELECT b.bill_id, b.legislature, sat.session, b.title, b.introduced, d.doc_id, d.text, sponsors, cosponsors
FROM wanted AS b
LEFT JOIN backers USING (bill_id)
LEFT JOIN versions USING (bill_id)
LEFT JOIN documents AS d USING (doc_id)
LEFT JOIN sat ON b.session = sat.session AND b.legislature IS NOT DISTINCT FROM sat.legislature
ORDER BY b.bill_id;

-- name: draft
SELECT *, legisdb_internal.share_in(legisdb_internal.rule_terms(coalesce(requires, '1/2'))) AS required_share
FROM legisdb_cases
ORDER BY bill_id, chamber;

-- name: earlier_sessions
-- The latest sessions whose roll calls were over before these began, oldest first.
WITH spans AS (
    SELECT session, min(date) AS opened, max(date) AS closed
    FROM rollcalls
    WHERE legislature IS NOT DISTINCT FROM $legislature AND session IS NOT NULL
    GROUP BY session
),

latest AS (
    FROM spans
    WHERE closed < (SELECT min(opened) FROM spans WHERE in_scope(session, $session))
    ORDER BY closed DESC, session DESC
    LIMIT $count
)

SELECT session FROM latest ORDER BY closed, session;
