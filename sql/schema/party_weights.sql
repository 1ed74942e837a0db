-- One row for a term's weight in one party's logistic regression. The log odds of a yea are the
-- party's intercept plus the sum, over the text's terms, of these weights times the term's value.
CREATE TABLE party_weights (
    model VARCHAR NOT NULL, -- The model.
    party VARCHAR, -- The party; NULL for all others, learned from everyone if there were none.
    term VARCHAR, -- The word or phrase; NULL for the intercept.
    weight DOUBLE NOT NULL, -- Its weight.
    idf DOUBLE -- Its inverse document frequency among the training texts.
);
