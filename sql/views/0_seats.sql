-- One row for a person's seat in one chamber and session, with missing dates inferred from votes.
CREATE VIEW seats AS FROM seats_in(NULL, NULL, NULL);
