-- The models and evaluations in $models and $evaluations, as the page's script reads them. Figures
-- are rounded to what the page can show.

-- name: models
WITH covered AS (
    SELECT
        c.model, list(b.n ORDER BY b.n) FILTER (b.n IS NOT NULL) AS bodies,
        list(DISTINCT c.session ORDER BY c.session) FILTER (c.session IS NOT NULL) AS session_ids
    FROM report_covered AS c
    LEFT JOIN report_bodies AS b ON legisdb_internal.body_key(c.legislature, c.session, c.chamber) = b.body_key
    GROUP BY c.model
)

SELECT
    m.name, m.kind, m.method, m.family, m.legislature, m.options, m.n_legislators, m.n_rollcalls, m.n_votes,
    m.n_documents, m.n_terms, m.sign_rule, m.converged, m.note, m.created_at::DATE AS fitted,
    round(f.percent_correct / 100, 4) AS share_fitted, round(f.apre, 3) AS apre, c.bodies, c.session_ids
FROM models AS m
LEFT JOIN model_fit AS f ON m.name = f.model
LEFT JOIN covered AS c ON m.name = c.model
WHERE list_contains($models::VARCHAR[], m.name)
ORDER BY report_padded(m.name), m.name;

-- name: points
-- at, low and high have an entry for each dimension.
SELECT
    p.model, m.n AS member, p.session AS session_id, p.party,
    list(round(p.estimate, 3) ORDER BY p.dim) AS "at",
    list(round(p.ci_low, 3) ORDER BY p.dim) AS low,
    list(round(p.ci_high, 3) ORDER BY p.dim) AS high,
    max(p.n_votes) AS n_votes, max(a.n_documents) AS n_documents, min(p.caveat) AS caveat,
    bool_or(p.far_wing) AS far_wing
FROM report_points AS p
JOIN report_members AS m ON p.legislator_id = m.legislator_id
LEFT JOIN text_authors AS a ON p.model = a.model AND p.legislator_id = a.legislator_id
GROUP BY p.model, m.n, p.session, p.party
ORDER BY p.model, m.n, p.session, p.party;

-- name: cuts
SELECT
    p.model, r.n AS rollcall, list(round(p.discrimination, 2) ORDER BY p.dim) AS discrimination,
    round(min(p.difficulty), 2) AS difficulty, round(min(c.cutpoint), 3) AS cutpoint,
    min(p.n_yea + p.n_nay + coalesce(p.n_present, 0)) AS n_votes, min(p.n_correct) AS n_correct
FROM rollcall_params AS p
JOIN report_rollcalls AS r ON p.rollcall_id = r.rollcall_id
LEFT JOIN cutpoints AS c ON p.model = c.model AND p.rollcall_id = c.rollcall_id
WHERE list_contains($models::VARCHAR[], p.model)
GROUP BY p.model, r.n
ORDER BY p.model, r.n;

-- name: shifts
SELECT
    s.model, m.n AS member, s.sat_for AS party, s.issue, round(s.shift, 2) AS shift, round(s.se, 2) AS se,
    abs(s.shift) > 1.96 * s.se AS is_clear, round(s.n_votes) AS n_votes
FROM issue_positions AS s
JOIN report_members AS m ON s.legislator_id = m.legislator_id
WHERE list_contains($models::VARCHAR[], s.model) AND s.shift IS NOT NULL
ORDER BY s.model, m.n, s.issue, s.sat_for;

-- name: topics
SELECT
    model, topic, top_terms AS words, round(share, 4) AS share, round(discrimination, 2) AS discrimination,
    round(difficulty, 2) AS difficulty
FROM topics
WHERE list_contains($models::VARCHAR[], model) AND dim = 1
ORDER BY model, topic;

-- name: sides
SELECT model, topic, round(share, 4) AS share, round(divide, 3) AS divide, neutral_words, left_words, right_words
FROM text_topics
WHERE list_contains($models::VARCHAR[], model)
ORDER BY model, topic;

-- name: texts
-- Under Naive Bayes, only the row of a text's predicted class.
SELECT
    s.model, s.doc_id AS id, m.n AS member, s.party, b.n AS bill, round(s.score, 4) AS score,
    round(s.ci_low, 4) AS low, round(s.ci_high, 4) AS high, round(s.ref_score, 4) AS ref_score, r.class AS given_class,
    s.predicted, round(s.posterior, 4) AS posterior, s.n_tokens, s.note
FROM document_scores AS s
LEFT JOIN report_members AS m ON s.legislator_id = m.legislator_id
LEFT JOIN report_bills AS b ON s.bill_id = b.bill_id
LEFT JOIN scaling_references AS r ON s.model = r.model AND s.doc_id = r.doc_id
WHERE list_contains($models::VARCHAR[], s.model)
QUALIFY row_number() OVER (PARTITION BY s.model, s.doc_id ORDER BY s.class IS DISTINCT FROM s.predicted, s.class) = 1
ORDER BY s.model, report_padded(s.doc_id), s.doc_id;

-- name: terms
-- The $most terms at each end of a model, or of each of its parties; of each class, its own. pull
-- ranks them: it allows for use where rare words have wild weights.
WITH odds AS (
    SELECT
        l.model, l.class, l.term, l.likelihood,
        (sum(l.likelihood) OVER (PARTITION BY l.model, l.term) - l.likelihood) AS elsewhere
    FROM (
        SELECT t.model, u.class, t.term, coalesce(s.likelihood, u.likelihood) AS likelihood
        FROM (SELECT DISTINCT model, term FROM scaling_likelihoods WHERE term IS NOT NULL) AS t
        JOIN scaling_likelihoods AS u ON t.model = u.model AND u.term IS NULL
        LEFT JOIN scaling_likelihoods AS s ON t.model = s.model AND t.term = s.term AND u.class = s.class
    ) AS l
),

weighted AS (
    SELECT t.model, t.term, t.score AS weight, (t.score - c.centre) * exp(coalesce(t.intercept, 0) / 2) AS pull
    FROM scaling_terms AS t
    JOIN legisdb_internal.scaling_constants AS c ON t.model = c.model
    UNION ALL BY NAME
    SELECT model, term, discrimination AS weight, discrimination AS pull FROM term_weights WHERE dim = 1
    UNION ALL BY NAME
    SELECT model, coalesce(party, 'Others') AS "group", term, weight, weight AS pull
    FROM party_weights
    WHERE term IS NOT NULL
    UNION ALL BY NAME
    SELECT model, term, passed AS weight, passed AS pull FROM bill_model_terms WHERE score = 'title'
    UNION ALL BY NAME
    SELECT
        model, class AS "group", term, likelihood / (likelihood + elsewhere) AS weight,
        greatest(likelihood - elsewhere / (count(*) OVER (PARTITION BY model, term) - 1), 0)
        / sqrt(likelihood + elsewhere) AS pull
    FROM odds
    WHERE likelihood + elsewhere > 0
)

SELECT model, "group", term, round(weight, 4) AS weight, pull > 0 AS is_positive
FROM weighted
WHERE list_contains($models::VARCHAR[], model) AND pull <> 0
QUALIFY row_number() OVER (PARTITION BY model, "group", pull > 0 ORDER BY abs(pull) DESC, term) <= $most
ORDER BY model, "group", abs(pull) DESC, term;

-- name: weights
SELECT
    model, feature,
    round(min(weight) FILTER (step = 'reported'), 2) AS reported,
    round(min(weight) FILTER (step = 'passed_origin'), 2) AS passed_origin,
    round(min(weight) FILTER (step = 'passed_second'), 2) AS passed_second,
    round(min(weight) FILTER (step = 'enacted'), 2) AS enacted
FROM bill_model_weights
WHERE list_contains($models::VARCHAR[], model)
GROUP BY model, feature
ORDER BY model, feature;

-- name: learned
SELECT model, session, n_bills
FROM bill_model_sessions
WHERE list_contains($models::VARCHAR[], model)
ORDER BY model, opened, session;

-- name: penalties
SELECT model, penalty, round(log_loss, 4) AS log_loss, n_terms, chosen
FROM penalty_path
WHERE list_contains($models::VARCHAR[], model)
ORDER BY model, penalty;

-- name: dropped
SELECT model, kind, reason, count(*) AS n
FROM dropped
WHERE list_contains($models::VARCHAR[], model)
GROUP BY model, kind, reason
ORDER BY model, n DESC, kind, reason;

-- name: figures
SELECT
    evaluation, method, is_baseline, split, outcome, n_votes, n_bills, accuracy, log_loss, nay_recall, contested_votes,
    contested_accuracy, calibration_error, tally_coverage, auc, options, note
FROM evaluations
WHERE list_contains($evaluations::VARCHAR[], evaluation)
ORDER BY report_padded(evaluation), evaluation, outcome DESC, is_baseline;

-- name: tested
-- What each evaluation held out, whether or not the page has it.
SELECT
    evaluation, legislature, session, count(*) AS n_rollcalls, count(DISTINCT h.bill) AS n_bills
FROM heldout_rollcalls AS h
LEFT JOIN (SELECT rollcall_id, legislature, session FROM rollcalls) AS r USING (rollcall_id)
WHERE list_contains($evaluations::VARCHAR[], evaluation)
GROUP BY evaluation, legislature, session
UNION ALL
SELECT evaluation, legislature, session, 0, count(DISTINCT bill_id)
FROM heldout_bills
LEFT JOIN (SELECT bill_id, legislature, session FROM bills) AS b USING (bill_id)
WHERE list_contains($evaluations::VARCHAR[], evaluation)
GROUP BY evaluation, legislature, session
ORDER BY evaluation, legislature, session;

-- name: bins
SELECT
    $name AS evaluation, NULL::VARCHAR AS outcome, n_votes AS n, round(predicted, 4) AS predicted,
    round(observed, 4) AS observed
FROM calibration($name)
UNION ALL
SELECT evaluation, outcome, n_bills, round(predicted, 4), round(observed, 4)
FROM bill_calibration
WHERE evaluation = $name
ORDER BY outcome DESC, predicted, observed;

-- name: tallies
WITH scored AS (
    SELECT evaluation, rollcall_id, sum(p_yea) AS expected, vote_metrics(yea, p_yea).accuracy AS accuracy
    FROM heldout_predictions
    WHERE list_contains($evaluations::VARCHAR[], evaluation)
    GROUP BY evaluation, rollcall_id
)

SELECT
    h.evaluation, r.n AS rollcall, h.n_yea, round(coalesce(h.yeas, s.expected)) AS expected, h.yeas_low AS low,
    h.yeas_high AS high, round(s.accuracy, 4) AS accuracy
FROM heldout_rollcalls AS h
JOIN scored AS s ON h.evaluation = s.evaluation AND h.rollcall_id = s.rollcall_id
JOIN report_rollcalls AS r ON h.rollcall_id = r.rollcall_id
ORDER BY h.evaluation, r.n;

-- name: trials
SELECT
    h.evaluation, b.n AS bill,
    round(min(h.p) FILTER (h.outcome = 'reported'), 3) AS p_reported,
    round(min(h.p) FILTER (h.outcome = 'passed'), 3) AS p_passed,
    round(min(h.p) FILTER (h.outcome = 'enacted'), 3) AS p_enacted
FROM heldout_bills AS h
JOIN report_bills AS b ON h.bill_id = b.bill_id
WHERE list_contains($evaluations::VARCHAR[], h.evaluation)
GROUP BY h.evaluation, b.n
ORDER BY h.evaluation, b.n;
