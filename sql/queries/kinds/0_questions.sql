-- The files of this folder, in order, infer what each vote was. They take the roll calls in the
-- table kinds_due, which must be those of whole sessions.

-- asked is the question without the measure's title, whose words would mislead. Congress puts the
-- title after a colon or in brackets, unless it says only "On the Motion".
CREATE OR REPLACE TEMP TABLE kinds_rollcalls AS
WITH due AS MATERIALIZED (FROM legisdb_internal.stated_rollcalls('kinds_due'))

SELECT
    r.rollcall_id, r.legislature, r.session, r.chamber, r.date, r.bill_id, r.question, r.source_category,
    r.description, r.venue, r.category, r.is_passage, r.requires, b.bill_type,
    CASE
        WHEN regexp_matches(r.question, '(?i)^on the motion\s*[(:]') THEN r.question
        WHEN r.legislature = 'us' OR regexp_matches(r.question, '(?i)^on [^:(]*[:(]\s*[hs][a-z. ]{0,10}\d')
            THEN regexp_replace(r.question, '(?s)\s*(:|\(|\s[HS]\. ?(R|J|Con|Amdt|\d)).*', '')
        WHEN length(b.title) >= 15 THEN replace(r.question, b.title, '')
        ELSE r.question
    END AS asked
FROM due AS r
LEFT JOIN (FROM bills SEMI JOIN due USING (bill_id)) AS b USING (bill_id);
