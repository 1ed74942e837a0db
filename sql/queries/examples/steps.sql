-- A call of each macro that is a step of another, for the view legisdb_functions. They read the
-- tables of tables.sql.

-- name: in_scope
FROM rollcalls WHERE in_scope(chamber, 'senate')

-- name: relation_name
SELECT relation_name('my texts')

-- name: sorted_sum
SELECT sorted_sum(estimate) FROM ideal_points

-- name: choice_problem
SELECT choice_problem('scale', 'cubic', ['linear', 'logit'])

-- name: smooth_problem
SELECT smooth_problem(-1)

-- name: no_problem
FROM counts WHERE no_problem(smooth_problem(1))

-- name: coverage_note
SELECT coverage_note(2, 3)

-- name: scaling_counts
FROM scaling_counts('counts', NULL)

-- name: reference_problem
WITH given AS (SELECT doc_id, score AS label FROM refs) FROM reference_problem('counts', 'given', 'refs', 'score')

-- name: labelled_predictions
FROM labelled_predictions('predictions', 'labels')

-- name: f1_score
SELECT f1_score(0.8, 0.6)

-- name: reference_counts
FROM reference_counts('counts', 'refs', 0, 'linear', false, false)

-- name: word_score_formula
FROM word_score_formula('ref_counts', 0, 'linear')

-- name: text_score_formula
FROM text_score_formula('counts', 'scores')

-- name: normal_draw
SELECT normal_draw(hash('seed'))

-- name: poisson_quantile
SELECT poisson_quantile(10, 1.96)

-- name: resampled_counts
WITH cells AS (SELECT doc_id AS id, term, count FROM counts) FROM resampled_counts('cells', 20, 0)

-- name: bootstrap_errors
FROM bootstrap_errors('counts', 'ref_counts', 0, 'linear', 20, 0)

-- name: reference_anchors
FROM reference_anchors('ref_counts', 'scores')

-- name: rescaling_line
WITH raw AS (FROM text_scores('counts', 'refs')) FROM rescaling_line('raw', 'anchor_row', 'mv')

-- name: scored_texts
WITH errors AS (FROM bootstrap_errors('counts', 'ref_counts', 0, 'linear', 20, 0))
FROM scored_texts('counts', 'scores', 'anchor_row', 'refs', 'errors', 'none')

-- name: scoring_problem
SELECT scoring_problem(0, 'logit', 'none', 100)

-- name: contribution_formula
FROM contribution_formula('counts', 'scores', 'anchor_row')

-- name: top_contributions
WITH pulls AS (FROM contribution_formula('counts', 'scores', 'anchor_row')) FROM top_contributions('pulls', 3)

-- name: labelled_counts
FROM labelled_counts('counts', 'labels', 1, 'multinomial', 'uniform')

-- name: class_likelihoods
FROM class_likelihoods('counts', 'labels', 1, 'multinomial', 'uniform', false)

-- name: word_posterior_formula
FROM word_posterior_formula('likelihoods')

-- name: floored_ln
SELECT floored_ln(0)

-- name: word_evidence
SELECT word_evidence(0.25, 'bernoulli')

-- name: log_joint_formula
FROM log_joint_formula('counts', 'likelihoods', 'multinomial')

-- name: classified_texts
FROM classified_texts('counts', 'likelihoods', 'multinomial')

-- name: cell_deviance
SELECT cell_deviance(30, 0.2)

-- name: select_terms
FROM select_terms('candidates', 100, max_token_share := 1)

-- name: known_evaluation
SELECT known_evaluation('heldout')
