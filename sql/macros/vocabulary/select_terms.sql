-- The rules that turn candidate words and phrases into a vocabulary. Replace this macro in your
-- file to change them. A phrase is split both ways (head and last word; first word and tail),
-- and is only as strong as its weaker split.
CREATE MACRO select_terms(
    candidates, total_docs,
    min_docs := 1, min_count := 1,
    min_doc_share := 0.002, max_doc_share := 0.15,
    min_token_share := 0.00001, max_token_share := 0.002,
    min_phrase_count := 3, min_likelihood_ratio := 10.83,
    stop_words := [], top_stop_words := 0,
    bigrams := NULL, trigrams := NULL, collocation := 'lr'
) AS TABLE
WITH _words AS (
    SELECT term, n_tokens, row_number() OVER (ORDER BY n_tokens DESC, term) AS place
    FROM query_table(candidates)
    WHERE n = 1
),

_stop AS (
    SELECT term FROM _words WHERE place <= top_stop_words OR list_contains(stop_words, term)
),

_measured AS (
    SELECT
        c.*,
        c.n_docs / total_docs AS doc_share,
        c.n_tokens / t.total AS token_share,
        least(
            likelihood_ratio(c.n_tokens, c.head_tokens, c.last_tokens, t.total),
            likelihood_ratio(c.n_tokens, c.first_tokens, c.tail_tokens, t.total)
        ) AS lr,
        least(
            mutual_information(c.n_tokens, c.head_tokens, c.last_tokens, t.total),
            mutual_information(c.n_tokens, c.first_tokens, c.tail_tokens, t.total)
        ) AS mi
    FROM query_table(candidates) AS c, (SELECT sum(n_tokens)::DOUBLE AS total FROM _words) AS t
),

_passing AS (
    SELECT *, CASE n WHEN 2 THEN bigrams WHEN 3 THEN trigrams END AS quota
    FROM _measured
    WHERE
        n_docs >= min_docs
        AND n_tokens >= min_count
        AND doc_share BETWEEN min_doc_share AND max_doc_share
        AND token_share BETWEEN min_token_share AND max_token_share
        AND first_word NOT IN (FROM _stop)
        AND last_word NOT IN (FROM _stop)
        AND (
            n = 1
            OR n_tokens >= min_phrase_count
            AND (min_likelihood_ratio = 0 OR lr >= min_likelihood_ratio)
        )
)

SELECT term, n, n_docs, n_tokens FROM _passing WHERE quota IS NULL
UNION ALL
SELECT term, n, n_docs, n_tokens FROM _passing WHERE quota IS NOT NULL
QUALIFY row_number() OVER (
    PARTITION BY n ORDER BY CASE WHEN collocation = 'mi' THEN mi ELSE lr END DESC, n_tokens DESC, term
) <= quota;
