-- One row for a member's position on one dimension of a model.
CREATE TABLE ideal_points (
    model VARCHAR NOT NULL, -- The model.
    legislator_id VARCHAR NOT NULL, -- The member.
    session VARCHAR, -- The session; NULL if the estimate pools several.
    dim INTEGER NOT NULL, -- The dimension, from 1.
    estimate DOUBLE NOT NULL, -- The ideal point. Without anchors, a dimension has mean 0 and sd 1.
    se DOUBLE, -- Its standard error; NULL where the method has none with tested coverage.
    ci_low DOUBLE, -- The lower end of the 95% interval.
    ci_high DOUBLE, -- The upper end of the 95% interval.
    n_votes INTEGER NOT NULL, -- The member's yeas and nays in the fit.
    n_correct INTEGER NOT NULL, -- Those that the model, on all its dimensions, calls rightly.
    n_minority DOUBLE NOT NULL, -- Those on the smaller side; a vote in a tie counts a half.
    log_likelihood DOUBLE NOT NULL -- The log of the probability that the model gives them all.
);

-- One row for a roll call on one dimension. P(yea) is the logistic function of difficulty plus
-- the sum, over dimensions, of discrimination times the member's estimate.
CREATE TABLE rollcall_params (
    model VARCHAR NOT NULL, -- The model.
    rollcall_id VARCHAR NOT NULL, -- The roll call.
    dim INTEGER NOT NULL, -- The dimension, from 1.
    discrimination DOUBLE NOT NULL, -- The change in the log odds of a yea for one unit.
    difficulty DOUBLE NOT NULL, -- The log odds of a yea at zero; the same on every dimension.
    n_yea INTEGER NOT NULL, -- Yeas in the fit.
    n_nay INTEGER NOT NULL, -- Nays in the fit.
    n_correct INTEGER NOT NULL, -- Those that the model, on all its dimensions, calls rightly.
    log_likelihood DOUBLE NOT NULL -- The log of the probability that it gives them.
);

-- One row for a member's position in one draw of the parametric bootstrap.
CREATE TABLE ideal_point_draws (
    model VARCHAR NOT NULL, -- The model.
    draw INTEGER NOT NULL, -- The draw, from 1.
    legislator_id VARCHAR NOT NULL, -- The member.
    session VARCHAR, -- The session; NULL if the estimate pools several.
    dim INTEGER NOT NULL, -- The dimension, from 1.
    estimate DOUBLE NOT NULL -- The ideal point in this draw, on the model's scale.
);
