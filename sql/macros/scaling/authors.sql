-- (doc_id, legislator_id, session) for each text: its speaker, or else its bill's sponsors. The
-- session is the bill's, or else that of the last roll call up to the text's date. A column that
-- the named table lacks is taken from the file's own row for that doc_id.
CREATE MACRO document_authors(texts) AS TABLE
WITH _da_given AS (
    FROM query_table(relation_name(texts))
    UNION ALL BY NAME
    SELECT NULL::VARCHAR AS legislator_id, NULL::VARCHAR AS bill_id, NULL::DATE AS date WHERE false
),
_da_texts AS (
    SELECT
        g.doc_id::VARCHAR AS doc_id,
        coalesce(g.legislator_id, d.legislator_id) AS legislator_id,
        coalesce(g.bill_id, d.bill_id) AS bill_id,
        coalesce(try_cast(g.date AS DATE), d.date) AS date
    FROM _da_given g LEFT JOIN documents d ON d.doc_id = g.doc_id::VARCHAR
),
_da_sessions AS (
    SELECT s.legislator_id, s.session, min(r.began) AS began
    FROM service s
    JOIN (SELECT r.legislature, r.session, min(r.date) AS began FROM rollcalls r GROUP BY ALL) r
        ON r.session = s.session AND r.legislature IS NOT DISTINCT FROM s.legislature
    GROUP BY s.legislator_id, s.session
),
_da_authors AS (
    SELECT t.doc_id, coalesce(t.legislator_id, s.legislator_id) AS legislator_id, t.date, b.session
    FROM _da_texts t
    LEFT JOIN bills b ON b.bill_id = t.bill_id
    LEFT JOIN sponsors s
        ON s.bill_id = t.bill_id AND t.legislator_id IS NULL AND coalesce(s.role, 'sponsor') = 'sponsor'
)
SELECT a.doc_id, a.legislator_id, coalesce(a.session, arg_max(s.session, s.began)) AS session
FROM _da_authors a
LEFT JOIN _da_sessions s ON s.legislator_id = a.legislator_id AND s.began <= a.date
WHERE a.legislator_id IS NOT NULL
GROUP BY a.doc_id, a.legislator_id, a.session;
