-- The log loss of one vote. The floor keeps a certain but wrong forecast finite.
CREATE MACRO vote_loss(yea, p_yea) AS
CASE WHEN p_yea IS NOT NULL THEN -ln(greatest(CASE WHEN yea THEN p_yea ELSE 1 - p_yea END, 1e-15)) END;

-- Aggregates forecasts into a struct of metrics. A vote is called a yea if p_yea is over a half.
CREATE MACRO vote_metrics(yea, p_yea) AS {
    'n_votes': count(p_yea),
    'accuracy': avg(((p_yea > 0.5) = yea)::INTEGER),
    'log_loss': avg(vote_loss(yea, p_yea)),
    'mean_probability': avg(CASE WHEN yea THEN p_yea ELSE 1 - p_yea END),
    'nay_recall': avg(CASE WHEN yea THEN NULL ELSE (p_yea <= 0.5)::INTEGER END)
};
