-- One row for each model, dimension and member, in each session and chamber that the model covers
-- and in which they sat: the estimate, with their party and dates there.
CREATE VIEW seated_points AS
WITH covered AS (
    SELECT DISTINCT p.model, r.legislature, r.session, r.chamber
    FROM rollcall_params AS p
    JOIN rollcalls AS r USING (rollcall_id)
),

sat AS (
    SELECT
        c.model, s.legislator_id, s.session, s.chamber,
        arg_max(s.party, coalesce(s.start_date, '0001-01-01')) AS party,
        min(coalesce(s.start_date, '0001-01-01')) AS since,
        max(coalesce(s.end_date, '9999-12-31')) AS until
    FROM covered AS c
    JOIN seats AS s
        ON c.legislature IS NOT DISTINCT FROM s.legislature
        AND c.session IS NOT DISTINCT FROM s.session AND c.chamber IS NOT DISTINCT FROM s.chamber
    GROUP BY c.model, s.legislator_id, s.session, s.chamber
)

SELECT
    p.model, coalesce(sat.session, p.session) AS session, sat.chamber, p.dim, p.legislator_id,
    coalesce(sat.party, l.party) AS party, p.estimate,
    nullif(sat.since, '0001-01-01') AS start_date, nullif(sat.until, '9999-12-31') AS end_date
FROM ideal_points AS p
LEFT JOIN sat
    ON p.model = sat.model AND p.legislator_id = sat.legislator_id
    AND coalesce(p.session = sat.session, true)
LEFT JOIN legislators AS l ON p.legislator_id = l.legislator_id;

-- One row for each model, session, chamber, dimension and party: its median member.
CREATE VIEW party_medians AS
SELECT
    model, session, chamber, dim, party,
    count(*) AS n_members, median(estimate) AS median, avg(estimate) AS mean,
    stddev_samp(estimate) AS sd
FROM seated_points
WHERE party IS NOT NULL
GROUP BY model, session, chamber, dim, party;

-- One row for each model, session, chamber and dimension: the distance between the medians of the
-- two largest parties.
CREATE VIEW polarisation AS
WITH largest AS (
    FROM party_medians
    QUALIFY row_number() OVER (PARTITION BY model, session, chamber, dim ORDER BY n_members DESC, party) <= 2
)

SELECT
    model, session, chamber, dim,
    arg_min(party, median) AS negative_party,
    arg_max(party, median) AS positive_party,
    max(median) - min(median) AS distance
FROM largest
GROUP BY model, session, chamber, dim
HAVING count(*) = 2;
