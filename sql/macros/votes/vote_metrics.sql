-- The log loss of one vote. The floor keeps a certain but wrong forecast finite.
CREATE MACRO vote_loss(yea, p_yea) AS
CASE WHEN p_yea IS NOT NULL THEN -ln(greatest(if(yea, p_yea, 1 - p_yea), 1e-15)) END;

-- Aggregates forecasts into a struct of metrics. A vote is called a yea if p_yea is over a half.
CREATE MACRO vote_metrics(yea, p_yea) AS {
    'n_votes': count(p_yea),
    'accuracy': avg(((p_yea > 0.5) = yea)::INTEGER),
    'log_loss': avg(vote_loss(yea, p_yea)),
    'mean_probability': avg(if(yea, p_yea, 1 - p_yea)),
    'nay_recall': avg(if(yea, NULL, (p_yea <= 0.5)::INTEGER))
};
