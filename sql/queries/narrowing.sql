-- name: n_votes
SELECT count(*) FROM {votes};

-- name: share
SELECT count(*) / greatest((SELECT count(*) FROM rollcalls), 1) FROM rollcalls WHERE legislature = $legislature;

-- name: copy
-- A roll call that names no legislature may be on one of this legislature's bills.
CREATE TEMP TABLE votes AS
SELECT rollcall_id, legislator_id, position
FROM votes
SEMI JOIN (FROM rollcalls WHERE legislature = $legislature OR legislature IS NULL) USING (rollcall_id);

-- name: drop
DROP TABLE temp.main.votes;
