-- name: models
SELECT
    m.name AS model, m.method, m.n_legislators, m.n_rollcalls,
    round(corr(p.estimate, l.true_position::DOUBLE), 3) AS correlation_with_truth
FROM models AS m
JOIN ideal_points AS p ON m.name = p.model AND p.dim = 1
JOIN legislators AS l USING (legislator_id)
GROUP BY ALL
ORDER BY m.name DESC;

-- name: evaluation
SELECT method, n_votes, round(accuracy, 3) AS accuracy, round(log_loss, 3) AS log_loss
FROM evaluations
ORDER BY is_baseline;

-- name: draft
SELECT party, count(*) AS members, round(avg(p_yea), 2) AS mean_p_yea
FROM predict_text(
    'bills', 'To raise the minimum wage, and give each worker overtime and paid leave.',
    chamber := 'house'
)
JOIN legislators USING (legislator_id)
GROUP BY party
ORDER BY party;

-- name: suggestion
SELECT name, party, estimate, ci_low, ci_high
FROM legislator_scores
WHERE model = 'senate' ORDER BY estimate;
