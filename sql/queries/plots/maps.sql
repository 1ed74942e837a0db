-- The map of two dimensions: its ellipses, and a roll call.

-- name: correlations
-- Between each member's first two dimensions, over the draws. A NULL key is an empty string.
SELECT
    a.legislator_id, coalesce(a.session, '') AS session, coalesce(a.sat_for, '') AS sat_for,
    corr(a.estimate, b.estimate) AS correlation
FROM ideal_point_draws AS a
JOIN ideal_point_draws AS b
    ON a.model = b.model AND a.draw = b.draw AND a.legislator_id = b.legislator_id
    AND a.session IS NOT DISTINCT FROM b.session AND a.sat_for IS NOT DISTINCT FROM b.sat_for
WHERE a.model = $model AND a.dim = 1 AND b.dim = 2
GROUP BY a.legislator_id, a.session, a.sat_for;

-- name: cutting_line
SELECT
    c.x, c.y, c.normal_x, c.normal_y, r.session,
    concat_ws(
        ': ', format('{} ({}–{})', c.rollcall_id, p.n_yea, p.n_nay),
        coalesce(b.title, r.description, r.question)
    ) AS title
FROM cutting_lines AS c
JOIN rollcall_params AS p ON c.model = p.model AND c.rollcall_id = p.rollcall_id AND p.dim = 1
LEFT JOIN rollcalls AS r ON c.rollcall_id = r.rollcall_id
LEFT JOIN bills AS b ON r.bill_id = b.bill_id
WHERE c.model = $model AND c.rollcall_id = $rollcall;

-- name: positions
SELECT legislator_id, position::VARCHAR AS position
FROM votes
WHERE rollcall_id = $rollcall AND position IN ('yea', 'nay');
