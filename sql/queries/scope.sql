-- name: known
SELECT legislature, session, chamber FROM rollcalls
UNION
SELECT legislature, session, NULL FROM bills;
