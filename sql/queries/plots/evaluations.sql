-- How well forecasts did on what was held out.

-- name: likelihood
WITH settings AS (
    SELECT
        evaluation, method || if(split = 'forward', ', forward', '') AS panel,
        if(list_contains($with_topics, method), 'Topics', 'Penalty') AS axis,
        (options ->> lower(axis))::DOUBLE AS x
    FROM evaluations
    WHERE NOT is_baseline AND x IS NOT NULL
),

tried AS (
    SELECT
        evaluation AS name, panel, axis, x,
        coalesce(concat_ws(' ', r.legislature, r.session), '') AS series,
        -avg(vote_loss(p.yea, p.p_yea)) AS y,
        -avg(vote_loss(p.yea, h.p_baseline)) AS baseline,
        count(*) AS n_votes
    FROM settings
    JOIN heldout_predictions AS p USING (evaluation)
    JOIN heldout_rollcalls AS h USING (evaluation, rollcall_id)
    LEFT JOIN (SELECT rollcall_id, legislature, session FROM rollcalls) AS r USING (rollcall_id)
    WHERE p.p_yea IS NOT NULL
    GROUP BY ALL
    UNION ALL BY NAME
    SELECT
        m.name, m.method || ', inner folds' AS panel, 'Penalty' AS axis, p.penalty AS x,
        m.name AS series, -p.log_loss AS y, p.chosen
    FROM penalty_path AS p
    JOIN models AS m ON p.model = m.name
)

FROM tried ORDER BY name, series, x;

-- name: calibration
SELECT $name AS series, predicted AS x, observed AS y, n_votes FROM calibration($name);

-- name: bill_calibration
-- The intervals are Wilson's.
WITH tenths AS (
    SELECT
        evaluation, outcome, tenth, predicted AS x, observed AS y, 1.96 ** 2 / n_bills AS k,
        sqrt(k * y * (1 - y) + k * k / 4) AS margin
    FROM bill_calibration
    WHERE evaluation = $name
)

SELECT evaluation, outcome, x, y, (y + k / 2 - margin) / (1 + k) AS ci_low, (y + k / 2 + margin) / (1 + k) AS ci_high
FROM tenths
ORDER BY list_position(['reported', 'passed', 'enacted'], outcome), tenth;
