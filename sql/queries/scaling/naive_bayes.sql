-- name: likelihoods
WITH counts AS (FROM scaling_counts('legisdb_counts', NULL))
FROM class_likelihoods(
    'counts', 'legisdb_scaling_references', $smooth, $distribution, $prior, $whole_vocabulary
)
ORDER BY class, term;

-- name: score
SELECT * EXCLUDE (prior) REPLACE (nullif(log_joint, '-infinity'::DOUBLE) AS log_joint)
FROM classified_texts('legisdb_counts', 'legisdb_scaling_likelihoods', $distribution);

-- name: explain
-- A word's score is its evidence for the text's most probable class over the runner-up.
WITH rivals AS (
    SELECT doc_id, list(class ORDER BY log_joint DESC, class)[:2] AS classes
    FROM log_joint_formula('legisdb_counts', 'legisdb_scaling_likelihoods', $distribution)
    GROUP BY doc_id
),

evidence AS (
    SELECT term, class, word_evidence(likelihood, $distribution) AS evidence
    FROM word_posterior_formula('legisdb_scaling_likelihoods')
),

pulls AS (
    SELECT
        c.doc_id, c.term, c.count,
        winner.evidence - loser.evidence AS word_score,
        word_score * CASE WHEN $distribution = 'bernoulli' THEN 1 ELSE c.count END AS contribution
    FROM legisdb_counts c
    JOIN rivals r ON r.doc_id = c.doc_id
    JOIN evidence winner ON winner.term = c.term AND winner.class = r.classes[1]
    JOIN evidence loser ON loser.term = c.term AND loser.class = r.classes[2]
)

FROM top_contributions('pulls', $top);
