-- Two rows for each evaluation: the method's figures on held-out votes, and the baseline's.
CREATE TABLE evaluations (
    evaluation VARCHAR NOT NULL, -- The evaluation's name.
    method VARCHAR NOT NULL, -- The method; the baseline is yea.
    is_baseline BOOLEAN NOT NULL, -- Whether this row is the baseline.
    split VARCHAR NOT NULL, -- bills or forward.
    n_votes BIGINT NOT NULL, -- Held-out yeas and nays that were predicted.
    accuracy DOUBLE, -- The share called rightly.
    log_loss DOUBLE, -- The mean negative log probability of the actual vote.
    mean_probability DOUBLE, -- The mean probability of the actual vote.
    nay_recall DOUBLE, -- The share of nays called rightly.
    options VARCHAR NOT NULL, -- Every option, defaults included, as JSON.
    seconds DOUBLE NOT NULL, -- Time taken.
    note VARCHAR -- What was not evaluated, and why.
);

-- One row for each held-out yea or nay.
CREATE TABLE heldout_predictions (
    evaluation VARCHAR NOT NULL, -- The evaluation.
    rollcall_id VARCHAR NOT NULL, -- The roll call.
    legislator_id VARCHAR NOT NULL, -- The member.
    p_yea DOUBLE, -- The forecast; NULL if its split could not be fitted (see heldout_rollcalls).
    yea BOOLEAN NOT NULL -- Whether the member voted yea.
);

-- One row for each held-out roll call.
CREATE TABLE heldout_rollcalls (
    evaluation VARCHAR NOT NULL, -- The evaluation.
    rollcall_id VARCHAR NOT NULL, -- The roll call.
    fold VARCHAR NOT NULL, -- The fold or calendar quarter in which it was held out.
    p_baseline DOUBLE NOT NULL, -- The baseline's forecast: the share of yeas in training.
    note VARCHAR -- Why it has no forecast, or a weaker one.
);
