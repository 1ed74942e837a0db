-- name: taken
SELECT 1 FROM evaluations WHERE evaluation = $name;

-- name: summarise
INSERT INTO evaluations BY NAME
WITH scored AS (
    SELECT
        vote_metrics(p.yea, p.p_yea) AS own,
        vote_metrics(p.yea, if(p.p_yea IS NULL, NULL, 1.0::DOUBLE)) AS always_yea,
        vote_metrics(p.yea, if(p.p_yea IS NULL, NULL, r.p_baseline)) AS yea_share
    FROM heldout_predictions AS p
    JOIN heldout_rollcalls AS r USING (evaluation, rollcall_id)
    WHERE evaluation = $name
),

both_rows AS (
    SELECT $method AS method, false AS is_baseline, unnest(own) FROM scored
    UNION ALL
    SELECT
        'yea', true, always_yea.n_votes, always_yea.accuracy,
        yea_share.log_loss, yea_share.mean_probability, always_yea.nay_recall
    FROM scored
)

SELECT
    *, $name AS evaluation, $split AS split, $options AS options, $seconds AS seconds, $note AS note
FROM both_rows;

-- name: result
SELECT * FROM evaluations WHERE evaluation = $name ORDER BY is_baseline;
