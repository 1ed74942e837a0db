-- A standard normal number made from the two halves of a 64-bit hash (Box and Muller).
CREATE MACRO normal_draw(bits) AS
sqrt(-2 * ln(((bits >> 32) + 0.5::DOUBLE) / 4294967296))
* cos(2 * pi() * (bits & 4294967295::UBIGINT) / 4294967296);

-- The quantile of Poisson(rate) that matches the normal quantile z, by Cornish and Fisher's series.
CREATE MACRO poisson_quantile(rate, z) AS
CASE WHEN rate = 0 THEN 0 ELSE greatest(
    round(rate + sqrt(rate) * z + (z * z - 1) / 6 - z * (z * z + 2) / (72 * sqrt(greatest(rate, 1)))), 0
) END;

-- The Poisson bootstrap of tokens: each row of (id, term, count) redrawn once for each draw. A draw
-- depends on the seed, the id and the term alone, never on the other rows.
CREATE MACRO resampled_counts(cells, draws, seed) AS TABLE
SELECT n.draw, n.id, n.term, poisson_quantile(n.count, n.z) AS count
FROM (
    SELECT
        d.draw::INTEGER AS draw, c.id, c.term, c.count,
        normal_draw(hash(xor(c.bits, hash(d.draw)))) AS z
    FROM (
        SELECT g.id, g.term, g.count, md5_number_lower(concat_ws(chr(31), seed, g.id, g.term)) AS bits
        FROM query_table(cells) g
    ) c, range(1, draws::BIGINT + 1) d (draw)
) n;

-- Bootstrap errors of raw text scores: (doc_id, se, below, above), the last two being the distances
-- from the draws' mean to their 2.5th and 97.5th percentiles. Each draw resamples the references,
-- scores the words afresh, and scores the resampled texts with them.
CREATE MACRO bootstrap_errors(counts, ref_counts, smooth, scale, draws, seed) AS TABLE
WITH _be_references AS (
    SELECT 'reference ' || r.ref AS id, r.score, r.term, r.count
    FROM query_table(ref_counts) r WHERE draws > 0
),
_be_redrawn AS MATERIALIZED (
    SELECT c.draw, c.id AS ref, r.score, c.term, c.count
    FROM resampled_counts('_be_references', draws, seed) c
    JOIN (SELECT DISTINCT r.id, r.score FROM _be_references r) r ON r.id = c.id
),
_be_texts AS (
    SELECT c.doc_id AS id, c.term, sum(c.count) AS count
    FROM query_table(counts) c SEMI JOIN _be_references r ON r.term = c.term
    WHERE draws > 0
    GROUP BY c.doc_id, c.term
),
_be_scores AS (
    SELECT c.id, fsum(c.count * w.score) / sum(c.count) AS score
    FROM resampled_counts('_be_texts', draws, seed) c
    JOIN word_score_formula('_be_redrawn', smooth, scale) w ON w.draw = c.draw AND w.term = c.term
    GROUP BY c.id, c.draw
    HAVING sum(c.count) > 0
)
SELECT
    s.id AS doc_id,
    stddev_samp(s.score) AS se,
    greatest(avg(s.score) - quantile_cont(s.score, 0.025), 0) AS below,
    greatest(quantile_cont(s.score, 0.975) - avg(s.score), 0) AS above
FROM _be_scores s
GROUP BY s.id;
