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
