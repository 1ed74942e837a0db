SELECT term, s.n, s.n_docs, s.n_tokens, c.node
FROM select_terms(
    'legisdb_candidates', $total_docs,
    min_docs := $min_docs, min_count := $min_count,
    min_doc_share := $min_doc_share, max_doc_share := $max_doc_share,
    min_token_share := $min_token_share, max_token_share := $max_token_share,
    min_phrase_count := $min_phrase_count, min_likelihood_ratio := $min_likelihood_ratio,
    stop_words := $stop_words::VARCHAR[], top_stop_words := $top_stop_words,
    bigrams := $bigrams::BIGINT, trigrams := $trigrams::BIGINT, collocation := $collocation
) AS s
LEFT JOIN legisdb_candidates AS c USING (term)
ORDER BY term;
