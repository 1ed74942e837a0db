-- The (doc_id, class, term, count) rows of the labelled texts, checked; a term has one row a text.
-- counts comes from scaling_counts.
CREATE MACRO labelled_counts(counts, labels, smooth, distribution, prior) AS TABLE
WITH _lc_labels AS MATERIALIZED (
    SELECT DISTINCT l.doc_id::VARCHAR AS doc_id, l.class::VARCHAR AS label
    FROM query_table(relation_name(labels)) l
    WHERE l.class IS NOT NULL
),
_lc_used AS MATERIALIZED (
    SELECT l.doc_id, l.label AS class, c.term, sum(c.count) AS count
    FROM query_table(counts) c JOIN _lc_labels l ON l.doc_id = c.doc_id
    GROUP BY ALL
),
_lc_problem AS (
    SELECT coalesce(
        choice_problem('distribution', distribution, ['multinomial', 'bernoulli']),
        choice_problem('prior', prior, ['uniform', 'document', 'term', 'docfreq', 'termfreq']),
        smooth_problem(smooth),
        (SELECT p.problem FROM reference_problem(counts, '_lc_labels', labels, 'class') p),
        (
            SELECT format(
                'The texts of class ''{}'' have no words. Remove them from {}.', min(e.class), labels
            )
            FROM (SELECT u.class FROM _lc_used u GROUP BY u.class HAVING sum(u.count) = 0) e
        )
    ) AS problem
)
FROM _lc_used WHERE (SELECT p.problem IS NULL FROM _lc_problem p)
UNION ALL
SELECT p.problem, p.problem, p.problem, NULL FROM _lc_problem p WHERE NOT no_problem(p.problem);

-- A Naive Bayes model, kept sparse: (class, prior, term, likelihood), where likelihood is P(w|class).
-- The row with a NULL term stands for each word of the vocabulary that the class has no row for.
-- Multinomial: (tokens + smooth) / (all the class's tokens + smooth V).
-- Bernoulli: (texts with the word + smooth) / (the class's texts + 2 smooth).
CREATE MACRO class_likelihoods(counts, labels, smooth, distribution, prior, whole_vocabulary) AS TABLE
WITH _cl_labelled AS MATERIALIZED (FROM labelled_counts(counts, labels, smooth, distribution, prior)),
_cl_words AS MATERIALIZED (
    SELECT w.class, w.term, sum(w.count) AS count
    FROM (
        SELECT
            l.class, l.term,
            CASE WHEN lower(distribution) = 'bernoulli' THEN 1 ELSE l.count END AS count
        FROM _cl_labelled l WHERE l.count > 0
        UNION ALL
        -- A count of 0 in one class puts a word in the vocabulary.
        SELECT DISTINCT (SELECT min(l.class) FROM _cl_labelled l), c.term, 0
        FROM query_table(counts) c WHERE whole_vocabulary AND c.term IS NOT NULL
    ) w
    GROUP BY w.class, w.term
),
_cl_classes AS MATERIALIZED (
    SELECT
        t.class,
        CASE
            WHEN lower(distribution) = 'bernoulli' THEN t.n_texts + 2 * smooth
            ELSE w.total + smooth * v.n_terms
        END AS size,
        CASE
            WHEN lower(prior) = 'uniform' THEN 1
            WHEN lower(prior) IN ('document', 'docfreq') THEN t.n_texts
            WHEN lower(distribution) = 'bernoulli' THEN w.total
            ELSE size
        END AS weight
    FROM (SELECT l.class, count(DISTINCT l.doc_id) AS n_texts FROM _cl_labelled l GROUP BY l.class) t
    JOIN (SELECT w.class, sum(w.count) AS total FROM _cl_words w GROUP BY w.class) w ON w.class = t.class
    CROSS JOIN (SELECT count(DISTINCT w.term) AS n_terms FROM _cl_words w) v
)
SELECT
    k.class,
    k.weight / (SELECT sorted_sum(a.weight) FROM _cl_classes a) AS prior,
    w.term,
    (w.count + smooth) / k.size AS likelihood
FROM (FROM _cl_words UNION ALL SELECT k.class, NULL, 0 FROM _cl_classes k) w
JOIN _cl_classes k ON k.class = w.class;

-- P(class|w) for every word and class, from the rows of class_likelihoods.
CREATE MACRO word_posterior_formula(likelihoods) AS TABLE
WITH _wp_all AS MATERIALIZED (
    SELECT v.term, k.class, k.prior, coalesce(m.likelihood, k.likelihood) AS likelihood
    FROM (SELECT DISTINCT m.term FROM query_table(likelihoods) m WHERE m.term IS NOT NULL) v
    JOIN query_table(likelihoods) k ON k.term IS NULL
    LEFT JOIN query_table(likelihoods) m ON m.term = v.term AND m.class = k.class
)
SELECT a.term, a.class, a.likelihood, a.prior * a.likelihood / nullif(t.total, 0) AS posterior
FROM _wp_all a
JOIN (SELECT a.term, sorted_sum(a.prior * a.likelihood) AS total FROM _wp_all a GROUP BY a.term) t
    ON t.term = a.term
ORDER BY a.term, a.class;

-- Naive Bayes word by word: (term, class, likelihood, posterior), which are P(w|class) and P(class|w).
CREATE MACRO word_posteriors(
    counts, labels, smooth := 1, distribution := 'multinomial', prior := 'uniform',
    whole_vocabulary := false, vocab := NULL
) AS TABLE
WITH _wp_counts AS MATERIALIZED (FROM scaling_counts(counts, vocab)),
_wp_model AS MATERIALIZED (
    FROM class_likelihoods('_wp_counts', labels, smooth, distribution, prior, whole_vocabulary)
)
FROM word_posterior_formula('_wp_model');
