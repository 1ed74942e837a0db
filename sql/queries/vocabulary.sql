-- name: documents
-- A text is in scope if its bill is, or a roll call on it or on its bill.
WITH voted AS (
    SELECT doc_id, bill_id
    FROM rollcalls
    WHERE in_scope(legislature, $legislature) AND in_scope(session, $session) AND in_scope(chamber, $chamber)
),

bills_in_scope AS (
    SELECT bill_id FROM voted
    UNION
    SELECT bill_id
    FROM bills
    WHERE in_scope(legislature, $legislature) AND in_scope(session, $session) AND $chamber IS NULL
),

texts AS (
    SELECT * FROM {documents}
    UNION ALL BY NAME
    SELECT NULL::VARCHAR AS bill_id WHERE false
)

SELECT doc_id, coalesce('bill ' || bill_id, 'text ' || doc_id) AS bill, text
FROM texts
WHERE
    coalesce($legislature, $session, $chamber) IS NULL
    OR bill_id IN (SELECT bill_id FROM bills_in_scope)
    OR doc_id IN (SELECT doc_id FROM voted);

-- name: select
SELECT term, n, n_docs, n_tokens
FROM select_terms(
    'legisdb_candidates', $total_docs,
    min_docs := $min_docs, min_count := $min_count,
    min_doc_share := $min_doc_share, max_doc_share := $max_doc_share,
    min_token_share := $min_token_share, max_token_share := $max_token_share,
    min_phrase_count := $min_phrase_count, min_likelihood_ratio := $min_likelihood_ratio,
    stop_words := $stop_words::VARCHAR[], top_stop_words := $top_stop_words,
    bigrams := $bigrams::BIGINT, trigrams := $trigrams::BIGINT, collocation := $collocation
)
ORDER BY term;

-- name: taken
SELECT 1 FROM vocabularies WHERE vocab = $name;
