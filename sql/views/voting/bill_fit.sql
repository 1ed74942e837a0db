-- One row for each model and bill: how well the model fits the roll calls on it that it learned
-- from. GMP is the geometric mean probability of the votes cast.
CREATE VIEW bill_fit AS
SELECT
    f.model, r.bill_id, b.title,
    count(*) AS n_rollcalls,
    sum(f.n_votes)::BIGINT AS n_votes,
    sum(f.n_correct)::BIGINT AS n_correct,
    100 * sum(f.n_correct) / sum(f.n_votes) AS percent_correct,
    exp(sum(f.log_likelihood) / sum(f.n_votes)) AS gmp
FROM rollcall_fit AS f
JOIN rollcalls AS r USING (rollcall_id)
LEFT JOIN bills AS b ON r.bill_id = b.bill_id
WHERE r.bill_id IS NOT NULL
GROUP BY f.model, r.bill_id, b.title;
