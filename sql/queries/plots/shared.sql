-- What several plots read.

-- name: suited
-- The models or evaluations that have what $plot draws.
WITH spans AS (
    SELECT p.model, count(DISTINCT r.session) AS n_sessions
    FROM rollcall_params AS p JOIN rollcalls AS r USING (rollcall_id)
    GROUP BY p.model
)

SELECT DISTINCT name
FROM (
    SELECT 'ideal_points' AS plot, model AS name FROM ideal_points
    UNION ALL
    SELECT 'ideal_map', model FROM ideal_points WHERE dim = 2
    UNION ALL
    SELECT 'paths', model FROM ideal_points
    GROUP BY model HAVING count(DISTINCT session) > 1 AND count(DISTINCT legislator_id) < count(*)
    UNION ALL
    SELECT 'polarisation', model FROM legislator_scores JOIN spans USING (model)
    WHERE n_sessions > 1
    GROUP BY model HAVING count(DISTINCT party) > 1
    UNION ALL
    SELECT 'pivots', model FROM ideal_point_draws WHERE draw = 1
    UNION ALL
    SELECT 'switchers', model FROM ideal_points GROUP BY model, legislator_id HAVING count(DISTINCT sat_for) > 1
    UNION ALL
    SELECT 'issue_shifts', model FROM issue_positions
    UNION ALL
    SELECT 'response_curves', model FROM rollcall_params
    WHERE model NOT IN (SELECT model FROM issue_positions)
    GROUP BY model HAVING max(dim) = 1
    UNION ALL
    SELECT 'text_scores', model FROM scaling_scores
    UNION ALL
    SELECT 'word_scores', model
    FROM (
        SELECT model FROM scaling_terms UNION SELECT model FROM term_weights
        UNION SELECT model FROM scaling_likelihoods
    )
    UNION ALL
    SELECT 'topics', model FROM topics
    UNION ALL
    SELECT unnest(['speech_and_votes', 'side_words']), model FROM text_authors
    UNION ALL
    SELECT 'likelihood', model FROM penalty_path GROUP BY model HAVING count(*) > 1
    UNION ALL
    SELECT 'calibration', evaluation FROM evaluations
    UNION ALL
    SELECT 'bill_calibration', evaluation FROM evaluations WHERE outcome IS NOT NULL
    UNION ALL
    SELECT 'outlook', model FROM bill_model_sessions
    UNION ALL
    SELECT 'tally', name FROM models WHERE list_contains($tallying, method)
)
WHERE plot = $plot
ORDER BY name;

-- name: stale
SELECT name FROM models WHERE stale AND list_contains($models::VARCHAR[], name)
UNION
SELECT evaluation FROM evaluations WHERE stale AND list_contains($evaluations::VARCHAR[], evaluation)
ORDER BY name;

-- name: members
-- Under by_party, turn orders a member's parties by when they first sat for each.
WITH sessions AS (
    SELECT r.legislature, r.session, min(r.date) AS began
    FROM rollcall_params AS p JOIN rollcalls AS r USING (rollcall_id)
    WHERE p.model = $model
    GROUP BY r.legislature, r.session
),

turns AS (
    SELECT
        p.legislator_id, p.session, p.sat_for,
        min((c.began, length(s.session), s.session, coalesce(s.start_date, '0001-01-01'))) AS since
    FROM ideal_points AS p
    JOIN service AS s
        ON p.legislator_id = s.legislator_id AND p.sat_for = s.party AND coalesce(p.session = s.session, true)
    JOIN sessions AS c ON s.session = c.session AND s.legislature IS NOT DISTINCT FROM c.legislature
    WHERE p.model = $model
    GROUP BY p.legislator_id, p.session, p.sat_for
)

SELECT
    s.legislator_id, coalesce(s.name, s.legislator_id) AS name, coalesce(s.party, 'No party') AS party,
    s.chamber, s.session, s.dim, s.estimate, s.se, s.ci_low, s.ci_high,
    dense_rank() OVER (PARTITION BY s.legislator_id ORDER BY t.since) AS turn,
    s.far_wing IS true AS is_flagged
FROM legislator_scores AS s
LEFT JOIN turns AS t
    ON s.legislator_id = t.legislator_id AND s.party = t.sat_for AND s.session IS NOT DISTINCT FROM t.session
WHERE s.model = $model
ORDER BY s.legislator_id, s.session, s.party, s.dim;

-- name: seats
SELECT coalesce(party, 'No party') AS party FROM legislator_scores WHERE model = $model AND dim = 1;

-- name: covered
-- A model's sessions, in order of time.
SELECT r.session
FROM rollcall_params AS p JOIN rollcalls AS r USING (rollcall_id)
WHERE p.model = $model AND r.session IS NOT NULL
GROUP BY r.session
ORDER BY min(r.date), length(r.session), r.session;
