-- Words and topics.

-- name: words
-- pull ranks the words for labelling. Wordfish gives rare words wild scores, so it weighs by use.
WITH classes AS (
    SELECT min(class) AS low, max(class) AS high FROM scaling_likelihoods WHERE model = $model
),

unseen AS (
    SELECT
        max(likelihood) FILTER (class = low) AS low, max(likelihood) FILTER (class = high) AS high
    FROM scaling_likelihoods, classes
    WHERE model = $model AND term IS NULL
),

chances AS (
    SELECT
        term,
        nullif(coalesce(max(likelihood) FILTER (class = classes.low), any_value(unseen.low)), 0) AS p_low,
        nullif(coalesce(max(likelihood) FILTER (class = classes.high), any_value(unseen.high)), 0) AS p_high
    FROM scaling_likelihoods, classes, unseen
    WHERE model = $model AND term IS NOT NULL
    GROUP BY term
)

SELECT
    term, t.score AS x, t.intercept AS y, (t.score - c.centre) * exp(coalesce(t.intercept, 0) / 2) AS pull,
    if(t.intercept IS NULL, 'Word score', 'Word score (beta)') AS x_axis,
    'How common the word is (psi)' AS y_axis
FROM scaling_terms AS t
JOIN legisdb_internal.scaling_constants AS c USING (model)
WHERE model = $model
UNION ALL
SELECT
    term, discrimination, difficulty, discrimination,
    'Discrimination (right: favoured by members with positive ideal points)',
    'Difficulty (higher: more support from everyone)'
FROM term_weights
WHERE model = $model AND dim = 1
UNION ALL
SELECT
    term, ln(p_high / p_low), log10((p_high + p_low) / 2), ln(p_high / p_low) * sqrt(p_high + p_low),
    format('Log likelihood ratio, {} against {}', high, low), 'How common the word is (log10)'
FROM chances, classes
WHERE p_low * p_high > 0
ORDER BY term;

-- name: source
SELECT method, coalesce(options ->> 'documents', 'documents') AS documents FROM models WHERE name = $model;

-- name: topics
SELECT
    dim, discrimination AS x, difficulty AS y,
    string_split(top_terms, ', ') AS label
FROM topics
WHERE model = $model
ORDER BY topic;
