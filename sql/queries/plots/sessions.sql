-- Each session's parties, median and pivots.

-- name: parties
-- A party of one or two has no median worth a line.
WITH quartiles AS (
    SELECT
        session, chamber, dim, party,
        quantile_cont(estimate, 0.25) AS low, quantile_cont(estimate, 0.75) AS high
    FROM seated_points
    WHERE model = $model
    GROUP BY session, chamber, dim, party
)

SELECT m.session, m.chamber, m.dim, m.party, m.n_members, m.median AS y, m.ci_low, m.ci_high, q.low, q.high
FROM party_medians AS m
JOIN quartiles AS q
    ON m.dim = q.dim AND m.party = q.party
    AND m.session IS NOT DISTINCT FROM q.session AND m.chamber IS NOT DISTINCT FROM q.chamber
WHERE m.model = $model
QUALIFY m.n_members > 2 OR rank() OVER (PARTITION BY m.session, m.chamber, m.dim ORDER BY m.n_members DESC) <= 2
ORDER BY ALL;

-- name: gaps
SELECT session, chamber, dim, negative_party, positive_party, distance AS y, ci_low, ci_high
FROM polarisation
WHERE model = $model;

-- name: pivots
SELECT session, chamber, quantity, estimate AS y, ci_low, ci_high
FROM pivot_intervals($model, share := $share)
ORDER BY ALL;

-- name: likeliest
WITH chances AS (
    SELECT
        session, chamber, legislator_id,
        unnest(['median', 'from_negative', 'from_positive']) AS quantity,
        unnest([p_median, p_pivot_from_negative, p_pivot_from_positive]) AS chance
    FROM pivot_chances($model, share := $share)
)

FROM chances
QUALIFY row_number() OVER (PARTITION BY session, chamber, quantity ORDER BY chance DESC, legislator_id) = 1;
