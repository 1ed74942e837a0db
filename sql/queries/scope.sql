-- name: known
SELECT legislature, session, chamber FROM rollcalls
UNION
SELECT legislature, session, NULL FROM bills;

-- name: groups
SELECT DISTINCT {levels}
FROM (SELECT DISTINCT rollcall_id FROM {votes}) AS voted
LEFT JOIN rollcalls USING (rollcall_id)
WHERE
    in_scope(legislature, $legislature) AND in_scope(session, $session)
    AND in_scope(chamber, $chamber)
ORDER BY ALL;
