-- One row for the party with the most members in a chamber and session.
CREATE VIEW majorities AS
SELECT s.legislature, s.session, s.chamber, coalesce(s.party, l.party) AS majority
FROM service AS s
LEFT JOIN legislators AS l USING (legislator_id)
WHERE coalesce(s.party, l.party) IS NOT NULL
GROUP BY s.legislature, s.session, s.chamber, coalesce(s.party, l.party)
QUALIFY row_number() OVER (
    PARTITION BY s.legislature, s.session, s.chamber
    ORDER BY count(DISTINCT s.legislator_id) DESC, coalesce(s.party, l.party)
) = 1;
