-- Response curves: the roll calls of a model, and those who voted on one.

-- name: curves
SELECT
    p.*,
    p.rollcall_id || ' (' || concat_ws('–', p.n_yea, p.n_nay, p.n_present) || ')' AS heading,
    coalesce(b.title, r.description, r.question, '') AS about
FROM rollcall_params AS p
LEFT JOIN rollcalls AS r ON p.rollcall_id = r.rollcall_id
LEFT JOIN bills AS b ON r.bill_id = b.bill_id
WHERE p.model = $model
ORDER BY p.rollcall_id;

-- name: voters
WITH cast_votes AS (
    SELECT v.legislator_id, v.position, r.legislature, r.session, r.chamber, r.date
    FROM votes AS v
    LEFT JOIN rollcalls AS r ON v.rollcall_id = r.rollcall_id
    WHERE v.rollcall_id = $rollcall
)

SELECT
    v.position::VARCHAR AS position, coalesce(v.party, 'No party') AS party, p.estimate AS x,
    coalesce(l.name, v.legislator_id) AS name,
    p.far_wing IS true AS is_flagged
FROM with_party('cast_votes') AS v
JOIN ideal_points AS p
    ON v.legislator_id = p.legislator_id
    AND coalesce(p.session = v.session, true) AND coalesce(p.sat_for = v.party, true)
LEFT JOIN legislators AS l ON v.legislator_id = l.legislator_id
WHERE p.model = $model
ORDER BY p.estimate, v.legislator_id;
