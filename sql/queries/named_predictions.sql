SELECT p.legislator_id, l.name, l.party, l.state, p.chamber, p.p_yea, p.note
FROM legisdb_predictions AS p
LEFT JOIN legislators AS l USING (legislator_id)
ORDER BY p.chamber, p.p_yea DESC, p.legislator_id;
