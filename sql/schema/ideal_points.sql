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
    n_votes INTEGER NOT NULL, -- The member's yeas and nays in the fit; if ordered, abstentions too.
    n_correct INTEGER NOT NULL, -- Those that the model, on all its dimensions, calls rightly.
    n_minority DOUBLE NOT NULL, -- Those not on the largest side; a vote in a tie counts a half.
    log_likelihood DOUBLE NOT NULL, -- The log of the probability that the model gives them all.
    sat_for VARCHAR, -- The party that the member sat for, in a model fitted by_party; otherwise NULL.
    caveat VARCHAR, -- Why there is no standard error, or why the estimate may mislead.
    far_wing BOOLEAN -- True if the fit suspects that a member whom it puts near the middle is of a far wing.
);

-- One row for a roll call on one dimension. P(yea) is the logistic function of difficulty plus
-- the sum, over dimensions, of discrimination times the member's estimate. The view fitted_votes
-- has the formulas of the ordered, unfolding and issue-adjusted models.
CREATE TABLE rollcall_params (
    model VARCHAR NOT NULL, -- The model.
    rollcall_id VARCHAR NOT NULL, -- The roll call.
    dim INTEGER NOT NULL, -- The dimension, from 1.
    discrimination DOUBLE NOT NULL, -- The change in the log odds of a yea for one unit.
    difficulty DOUBLE NOT NULL, -- The log odds of a yea at zero; the same on every dimension.
    n_yea INTEGER NOT NULL, -- Yeas in the fit.
    n_nay INTEGER NOT NULL, -- Nays in the fit.
    n_correct INTEGER NOT NULL, -- Those that the model, on all its dimensions, calls rightly.
    log_likelihood DOUBLE NOT NULL, -- The log of the probability that it gives them.
    n_present INTEGER, -- Abstentions in the fit, if it is ordered; otherwise NULL.
    half_width DOUBLE, -- If ordered: the log odds of a yea, and those of a nay, are lower by this.
    bend_low DOUBLE, -- If unfolding: the extra log odds for each unit below knot_low.
    bend_high DOUBLE, -- If unfolding: the extra log odds for each unit above knot_high.
    knot_low DOUBLE, -- Where the lower bend begins; the same for every roll call.
    knot_high DOUBLE -- Where the upper bend begins; the same for every roll call.
);

-- One row for a member's position in one draw, from the joint posterior or the bootstrap.
CREATE TABLE ideal_point_draws (
    model VARCHAR NOT NULL, -- The model.
    draw INTEGER NOT NULL, -- The draw, from 1.
    legislator_id VARCHAR NOT NULL, -- The member.
    session VARCHAR, -- The session; NULL if the estimate pools several.
    dim INTEGER NOT NULL, -- The dimension, from 1.
    estimate DOUBLE NOT NULL, -- The ideal point in this draw, on the model's scale.
    sat_for VARCHAR -- As in ideal_points.
);

-- One row for a member and an issue, in an issue-adjusted model.
CREATE TABLE issue_positions (
    model VARCHAR NOT NULL, -- The model.
    legislator_id VARCHAR NOT NULL, -- The member.
    issue VARCHAR NOT NULL, -- The issue.
    shift DOUBLE, -- How far they stand from their ideal point on it; NULL if they never voted on it.
    se DOUBLE, -- The shift's standard error.
    n_votes DOUBLE NOT NULL, -- Their yeas and nays on the issue, each counted by its weight.
    sat_for VARCHAR -- As in ideal_points.
);

-- One row for a roll call and an issue that it is about, in an issue-adjusted model.
CREATE TABLE rollcall_issues (
    model VARCHAR NOT NULL, -- The model.
    rollcall_id VARCHAR NOT NULL, -- The roll call.
    issue VARCHAR NOT NULL, -- The issue.
    weight DOUBLE NOT NULL -- The share of a member's shift on the issue that applies to it.
);
