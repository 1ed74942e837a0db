-- ln(p), with ln(0) taken as the log of the machine epsilon so that it stays finite.
CREATE MACRO floored_ln(p) AS ln(CASE WHEN p > 0 THEN p ELSE 2.220446049250313e-16 END);

-- What one use of a word adds to a class's log joint. Under Bernoulli it also takes back ln(1 - P),
-- which the class is charged beforehand for every word, as if the text had none of them.
CREATE MACRO word_evidence(likelihood, distribution) AS
floored_ln(likelihood)
- CASE WHEN lower(distribution) = 'bernoulli' THEN floored_ln(1 - likelihood) ELSE 0 END;

-- ln P(class) + ln P(text|class), from the rows of class_likelihoods, for each text with a known
-- word. A text meets only the rows of its own words; the rest of the vocabulary enters as a count.
CREATE MACRO log_joint_formula(counts, likelihoods, distribution) AS TABLE
WITH _lj_known AS MATERIALIZED (
    SELECT
        c.doc_id, c.term,
        CASE WHEN lower(distribution) = 'bernoulli' THEN 1 ELSE sum(c.count) END AS uses
    FROM query_table(counts) c SEMI JOIN query_table(likelihoods) m ON m.term = c.term
    WHERE c.count > 0
    GROUP BY c.doc_id, c.term
),
_lj_classes AS (
    SELECT
        m.class, m.prior,
        max(m.likelihood) FILTER (m.term IS NULL) AS unseen,
        v.n_terms - count(m.term) AS n_unseen,
        CASE WHEN lower(distribution) = 'bernoulli'
            THEN sorted_sum(CASE WHEN m.term IS NOT NULL THEN floored_ln(1 - m.likelihood) END)
                + n_unseen * floored_ln(1 - unseen)
            ELSE 0
        END AS all_absent
    FROM query_table(likelihoods) m,
        (SELECT count(DISTINCT m.term) AS n_terms FROM query_table(likelihoods) m) v
    GROUP BY m.class, m.prior, v.n_terms
),
_lj_seen AS (
    SELECT
        k.doc_id, m.class, sum(k.uses) AS uses,
        sorted_sum(k.uses * word_evidence(m.likelihood, distribution)) AS evidence
    FROM _lj_known k JOIN query_table(likelihoods) m ON m.term = k.term AND m.likelihood > 0
    GROUP BY k.doc_id, m.class
)
SELECT
    t.doc_id, k.class, k.prior,
    CASE
        WHEN lower(distribution) = 'multinomial' AND k.unseen = 0 AND t.uses - coalesce(s.uses, 0) > 1e-9
        THEN '-infinity'::DOUBLE
        ELSE ln(k.prior) + k.all_absent + coalesce(s.evidence, 0)
            + (t.uses - coalesce(s.uses, 0)) * word_evidence(k.unseen, distribution)
    END AS log_joint
FROM (SELECT k.doc_id, sum(k.uses) AS uses FROM _lj_known k GROUP BY k.doc_id) t
CROSS JOIN _lj_classes k
LEFT JOIN _lj_seen s ON s.doc_id = t.doc_id AND s.class = k.class;

-- The rows of naive_bayes, from those of class_likelihoods. A tie goes to the first class by name.
CREATE MACRO classified_texts(counts, likelihoods, distribution) AS TABLE
WITH _ct_joint AS MATERIALIZED (FROM log_joint_formula(counts, likelihoods, distribution)),
_ct_best AS MATERIALIZED (
    SELECT j.doc_id, max(j.log_joint) AS log_joint, first(j.class ORDER BY j.log_joint DESC, j.class) AS class
    FROM _ct_joint j GROUP BY j.doc_id HAVING isfinite(max(j.log_joint))
),
_ct_odds AS MATERIALIZED (
    SELECT j.*, exp(j.log_joint - b.log_joint) AS odds, b.class AS predicted
    FROM _ct_joint j JOIN _ct_best b ON b.doc_id = j.doc_id
),
_ct_texts AS (
    SELECT
        c.doc_id, sum(c.count) AS n_tokens,
        sum(CASE WHEN v.term IS NULL THEN 0 ELSE c.count END) AS n_scored
    FROM query_table(counts) c
    LEFT JOIN (SELECT DISTINCT m.term FROM query_table(likelihoods) m) v ON v.term = c.term
    GROUP BY c.doc_id
)
SELECT
    t.doc_id, o.class, o.log_joint, o.odds / a.odds AS posterior, o.predicted, o.prior,
    t.n_scored::BIGINT AS n_scored, t.n_tokens::BIGINT AS n_tokens,
    CASE
        WHEN o.class IS NULL AND t.n_scored > 0
        THEN 'not scored: without smoothing, every class lacks one of its words'
        ELSE coverage_note(t.n_scored, t.n_tokens)
    END AS note
FROM _ct_texts t
LEFT JOIN _ct_odds o ON o.doc_id = t.doc_id
LEFT JOIN (SELECT o.doc_id, sorted_sum(o.odds) AS odds FROM _ct_odds o GROUP BY o.doc_id) a
    ON a.doc_id = t.doc_id
ORDER BY t.doc_id, o.class;

-- Naive Bayes: one row for each text in counts and each class, or one row of NULLs and a note for a
-- text that cannot be classified. labels names a table of (doc_id, class). distribution is
-- multinomial or bernoulli, and prior is uniform, document or term.
CREATE MACRO naive_bayes(
    counts, labels, smooth := 1, distribution := 'multinomial', prior := 'uniform',
    whole_vocabulary := false, vocab := NULL
) AS TABLE
WITH _nb_counts AS MATERIALIZED (FROM scaling_counts(counts, vocab)),
_nb_model AS MATERIALIZED (
    FROM class_likelihoods('_nb_counts', labels, smooth, distribution, prior, whole_vocabulary)
)
FROM classified_texts('_nb_counts', '_nb_model', distribution);
