-- The titles and names beside a forecast.

-- name: bills
SELECT bill_id, any_value(b.title) AS title
FROM unnest($bills::VARCHAR[]) AS wanted (bill_id)
LEFT JOIN bills AS b USING (bill_id)
GROUP BY bill_id;

-- name: rollcall
SELECT any_value(r.chamber), concat_ws(', ', $rollcall, any_value(coalesce(b.title, r.description)))
FROM rollcalls AS r LEFT JOIN bills AS b USING (bill_id)
WHERE r.rollcall_id = $rollcall;

-- name: people
SELECT
    l.legislator_id, coalesce(l.name, l.legislator_id) AS name,
    coalesce(s.party, l.party, 'No party') AS party
FROM legislators AS l
LEFT JOIN legislator_scores AS s ON l.legislator_id = s.legislator_id AND s.model = $model AND s.dim = 1
QUALIFY row_number() OVER (PARTITION BY l.legislator_id ORDER BY s.session DESC, s.party) = 1;
