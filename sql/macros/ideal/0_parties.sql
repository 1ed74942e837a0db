-- One row for each person, legislature, session and chamber in service: their latest party there.
CREATE MACRO session_parties() AS TABLE
SELECT
    s.legislator_id, s.legislature, s.session, s.chamber,
    arg_max(s.party, (coalesce(s.start_date, '0001-01-01'), s.party)) AS party
FROM service AS s
GROUP BY s.legislator_id, s.legislature, s.session, s.chamber;
