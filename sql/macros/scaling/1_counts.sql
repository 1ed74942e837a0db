-- The (doc_id, term, count) rows of one vocabulary, checked. A row with a NULL term counts 0.
CREATE MACRO scaling_counts(counts, vocab) AS TABLE
WITH _sc_given AS NOT MATERIALIZED (
    FROM query_table(relation_name(counts))
    UNION ALL BY NAME
    SELECT NULL::VARCHAR AS vocab WHERE false -- supplies the column where there is none
),
_sc_vocabularies AS (
    SELECT list(v.name ORDER BY v.name) AS names
    FROM (SELECT DISTINCT g.vocab::VARCHAR AS name FROM _sc_given g WHERE g.vocab IS NOT NULL) v
)
SELECT
    CASE
        WHEN g.doc_id IS NULL THEN error(format('{} has a row with no doc_id.', counts))
        WHEN g.term IS NOT NULL AND NOT coalesce(g.count::DOUBLE BETWEEN 0 AND 1e15, false)
        THEN error(format(
            '{} gives ''{}'' in ''{}'' a count of {}. A count must be a number from 0 to 1e15.',
            counts, g.term::VARCHAR, g.doc_id::VARCHAR, coalesce(g.count::VARCHAR, 'NULL')
        ))
        ELSE g.doc_id::VARCHAR
    END AS doc_id,
    g.term::VARCHAR AS term,
    CASE WHEN g.term IS NULL THEN 0 ELSE g.count::DOUBLE END AS count
FROM _sc_given g
WHERE vocab IS NULL OR g.vocab::VARCHAR = vocab::VARCHAR
UNION ALL
SELECT v.names[1], v.names[1], len(v.names)
FROM _sc_vocabularies v
WHERE NOT no_problem(CASE
    WHEN vocab IS NULL AND len(v.names) > 1 THEN format(
        '{} holds several vocabularies ({}). Name one, as in vocab := ''{}''.',
        counts, array_to_string(v.names, ', '), v.names[1]
    )
    WHEN vocab IS NOT NULL AND NOT coalesce(list_contains(v.names, vocab::VARCHAR), false)
    THEN format(
        '{} has no vocabulary named ''{}''. It has: {}.',
        counts, vocab::VARCHAR, coalesce(array_to_string(v.names, ', '), 'none')
    )
END);

-- What is wrong with the (doc_id, label) rows of some reference texts, or NULL. source names their
-- table and noun their labels, for the message.
CREATE MACRO reference_problem(counts, labelled, source, noun) AS TABLE
WITH _rp_texts AS (
    SELECT
        l.doc_id,
        count(DISTINCT l.label) AS n_labels,
        l.doc_id IN (SELECT c.doc_id FROM query_table(counts) c) AS found
    FROM query_table(labelled) l
    GROUP BY l.doc_id
),
_rp_labels AS (
    SELECT count(DISTINCT l.label) AS n, min(l.label)::VARCHAR AS lowest
    FROM query_table(labelled) l
)
SELECT CASE
    WHEN bool_or(t.doc_id IS NULL) THEN format('{} has a {} with no doc_id.', source, noun)
    WHEN bool_or(t.n_labels > 1) THEN format(
        '{} gives ''{}'' more than one {}. Keep one.',
        source, min(t.doc_id) FILTER (t.n_labels > 1), noun
    )
    WHEN bool_or(NOT t.found) THEN format(
        '{} names {} that cannot be found among the texts, such as ''{}''. Correct the id, '
        || 'or remove the row.',
        source, count_if(NOT t.found)::VARCHAR || ' reference(s)', min(t.doc_id) FILTER (NOT t.found)
    )
    WHEN coalesce(any_value(l.n), 0) < 2 THEN format(
        'At least two {} are needed, and {} has {}. Add a reference text with another {}.',
        CASE WHEN noun = 'class' THEN 'classes' ELSE 'different reference scores' END,
        source, coalesce('only ' || any_value(l.lowest), 'none'), noun
    )
END AS problem
FROM _rp_texts t, _rp_labels l;
