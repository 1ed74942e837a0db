-- name: references
WITH counts AS (FROM scaling_counts('legisdb_counts', NULL))
SELECT ref, score, term, count
FROM reference_counts('counts', 'legisdb_scaling_references', $smooth, $scale, $pool, $whole_vocabulary)
WHERE no_problem(scoring_problem($smooth, $scale, 'none', $bootstrap));

-- name: terms
WITH refs AS (SELECT 0 AS draw, * FROM legisdb_scaling_reference_counts)
SELECT term, score FROM word_score_formula('refs', $smooth, $scale) ORDER BY term;

-- name: constants
FROM reference_anchors('legisdb_scaling_reference_counts', 'legisdb_scaling_terms');

-- name: score
WITH errors AS (
    FROM bootstrap_errors(
        'legisdb_counts', 'legisdb_scaling_reference_counts', $smooth, $scale, $bootstrap, $seed
    )
)
FROM scored_texts(
    'legisdb_counts', 'legisdb_scaling_terms', 'legisdb_scaling_constants',
    'legisdb_scaling_references', 'errors', $rescale
);

-- name: explain
WITH pulls AS (
    FROM contribution_formula('legisdb_counts', 'legisdb_scaling_terms', 'legisdb_scaling_constants')
)
FROM top_contributions('pulls', $top);
