-- One row: what the rescalings need to know of the references. centre and spread are the mean and
-- standard deviation of their scores; low and high are the extreme scores, and raw_low and raw_high
-- the raw text scores of the references there, averaged where several tie.
CREATE MACRO reference_anchors(ref_counts, scores) AS TABLE
WITH _ra_references AS MATERIALIZED (
    SELECT r.score, sorted_sum(r.count * s.score) / sum(r.count) AS raw
    FROM query_table(ref_counts) r JOIN query_table(scores) s ON s.term = r.term
    GROUP BY r.ref, r.score
),
_ra_levels AS (
    SELECT r.score, sorted_sum(r.raw) / count(*) AS raw FROM _ra_references r GROUP BY r.score
)
SELECT
    (SELECT sorted_sum(r.score) / count(*) FROM _ra_references r) AS centre,
    (SELECT list_stddev_samp(list_sort(list(r.score))) FROM _ra_references r) AS spread,
    min(l.score) AS low,
    max(l.score) AS high,
    arg_min(l.raw, l.score) AS raw_low,
    arg_max(l.raw, l.score) AS raw_high
FROM _ra_levels l;

-- The straight line g(t) = (t - origin) stretch + target that rescales raw scores, as one row.
-- Where there is no such line, stretch is NULL and note says why.
CREATE MACRO rescaling_line(raw_scores, anchors, rescale) AS TABLE
WITH _rl_texts AS (
    SELECT
        sorted_sum(t.score) / count(*) AS mean,
        list_stddev_samp(list_sort(list(t.score))) AS sd
    FROM query_table(raw_scores) t
    WHERE t.score IS NOT NULL AND (t.ref_score IS NULL OR lower(rescale) = 'lbg_all')
)
SELECT
    CASE lower(rescale) WHEN 'none' THEN 0 WHEN 'mv' THEN a.raw_low ELSE t.mean END AS origin,
    CASE lower(rescale) WHEN 'none' THEN 0 WHEN 'mv' THEN a.low ELSE t.mean END AS target,
    -- Differences this small are rounding error, which must not be stretched into a result.
    CASE
        WHEN lower(rescale) = 'none' THEN 1
        WHEN lower(rescale) = 'mv' AND a.raw_high - a.raw_low > 1e-12 * a.spread
        THEN (a.high - a.low) / (a.raw_high - a.raw_low)
        WHEN lower(rescale) <> 'mv' AND t.sd > 1e-12 * a.spread THEN a.spread / t.sd
    END AS stretch,
    CASE
        WHEN stretch IS NOT NULL THEN NULL
        WHEN lower(rescale) = 'mv'
        THEN 'Martin-Vanberg rescaling is undefined: the extreme references are not told apart'
        ELSE 'LBG rescaling is undefined: it needs two virgin texts with different scores'
    END AS note
FROM _rl_texts t, query_table(anchors) a;
