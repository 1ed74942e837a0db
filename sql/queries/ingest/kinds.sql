-- name: drop
-- The roll calls in import_row_keys were written with only what was stated.
DELETE FROM inferred_kinds WHERE rollcall_id IN (FROM import_row_keys);

-- name: due
-- The roll calls of the changed sessions, and of any with a roll call that was never looked at.
-- Two things tie sessions together. A roll call that lists nobody is judged by its legislature's
-- others, and any roll call by the others on its bill.
CREATE OR REPLACE TEMP TABLE kinds_due AS
WITH RECURSIVE changed AS (
    {sessions}
    UNION
    SELECT legislature, session
    FROM rollcalls
    ANTI JOIN (FROM inferred_kinds WHERE n_votes IS NOT NULL) USING (rollcall_id)
),

tied AS (
    FROM (
        FROM changed
        UNION
        SELECT r.legislature, r.session
        FROM rollcalls AS r
        SEMI JOIN (FROM inferred_kinds WHERE n_votes = 0) USING (rollcall_id)
        SEMI JOIN changed AS c ON r.legislature IS NOT DISTINCT FROM c.legislature
    )
    UNION
    SELECT legislature, session
    FROM rollcalls
    WHERE bill_id IN (
        SELECT r.bill_id
        FROM rollcalls AS r
        SEMI JOIN tied AS t ON r.legislature IS NOT DISTINCT FROM t.legislature AND r.session IS NOT DISTINCT FROM t.session
    )
)

SELECT r.rollcall_id
FROM rollcalls AS r
SEMI JOIN tied AS t ON r.legislature IS NOT DISTINCT FROM t.legislature AND r.session IS NOT DISTINCT FROM t.session;
