-- One row for each row of votes, with the member, their party in that session, the roll call and
-- its bill.
CREATE VIEW bill_votes AS
SELECT
    v.rollcall_id, r.legislature, r.session, r.chamber, r.date, r.question, r.is_passage, r.result,
    r.bill_id, b.title, b.subject, v.legislator_id, l.name,
    coalesce(s.party, l.party) AS party,
    l.state, v.position
FROM votes AS v
LEFT JOIN rollcalls AS r ON v.rollcall_id = r.rollcall_id
LEFT JOIN bills AS b ON r.bill_id = b.bill_id
LEFT JOIN legislators AS l ON v.legislator_id = l.legislator_id
LEFT JOIN session_parties() AS s
    ON v.legislator_id = s.legislator_id AND r.session = s.session AND r.chamber = s.chamber
    AND r.legislature IS NOT DISTINCT FROM s.legislature;
