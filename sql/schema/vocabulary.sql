-- One row for each vocabulary made by build_vocabulary.
CREATE TABLE vocabularies (
    vocab VARCHAR NOT NULL, -- The vocabulary's name.
    n_documents BIGINT NOT NULL, -- Texts read.
    n_words BIGINT NOT NULL, -- Words in those texts.
    n_terms BIGINT NOT NULL, -- Terms kept.
    options VARCHAR NOT NULL -- Every rule, defaults included, as JSON.
);

-- One row for each term of a vocabulary.
CREATE TABLE vocabulary (
    vocab VARCHAR NOT NULL, -- The vocabulary's name.
    term VARCHAR NOT NULL, -- A word, or words separated by spaces.
    n INTEGER NOT NULL, -- The number of words in it.
    n_docs INTEGER NOT NULL, -- Documents in which it is observed; a bill's versions count once.
    n_tokens BIGINT NOT NULL -- Times it is observed.
);

-- One row for each term observed in a text; a text with none has one row with a NULL term.
CREATE TABLE ngram_counts (
    vocab VARCHAR NOT NULL, -- The vocabulary's name.
    doc_id VARCHAR NOT NULL, -- The text.
    term VARCHAR, -- The term.
    count INTEGER NOT NULL -- Times it is observed in the text.
);
