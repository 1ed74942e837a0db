-- One row for a topic on one dimension. A bill's predicted parameters are the sum, over topics,
-- of these coefficients times the topic's share of its text.
CREATE TABLE topics (
    model VARCHAR NOT NULL, -- The model.
    topic INTEGER NOT NULL, -- The topic, from 1 for the commonest.
    dim INTEGER NOT NULL, -- The dimension, from 1.
    discrimination DOUBLE NOT NULL, -- That of a bill wholly on this topic, on that dimension.
    difficulty DOUBLE NOT NULL, -- That of such a bill; the same on every dimension.
    share DOUBLE NOT NULL, -- The topic's mean share of the training texts.
    top_terms VARCHAR NOT NULL, -- Its first ten terms by rank.
    unlisted_probability DOUBLE NOT NULL -- Its probability of each term not in topic_terms.
);

-- One row for a term that has tokens in a topic.
CREATE TABLE topic_terms (
    model VARCHAR NOT NULL, -- The model.
    topic INTEGER NOT NULL, -- The topic.
    term VARCHAR NOT NULL, -- The word or phrase.
    probability DOUBLE NOT NULL, -- The chance that a token of this topic is this term.
    rank INTEGER NOT NULL -- From 1, by how much the term sets the topic apart from the corpus.
);

-- One row for each term that a topic model knows.
CREATE TABLE topic_vocabulary (
    model VARCHAR NOT NULL, -- The model.
    term VARCHAR NOT NULL, -- The word or phrase.
    idf DOUBLE NOT NULL -- Its inverse document frequency among the training texts.
);

-- One row for a topic's share of a training text.
CREATE TABLE document_topics (
    model VARCHAR NOT NULL, -- The model.
    doc_id VARCHAR, -- The text; NULL where the bill's title stood in for it.
    bill_id VARCHAR, -- The bill that was voted on in this wording.
    topic INTEGER NOT NULL, -- The topic.
    share DOUBLE NOT NULL -- The share of the text's tokens assigned to it.
);
