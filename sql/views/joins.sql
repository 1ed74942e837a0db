-- One row for each ideal point, with the member's name, party and outside ids. Party, state and
-- chamber are those of their latest seat among the sessions fitted. ids holds every known id by
-- scheme, as in ids['fec'].
CREATE VIEW legislator_scores AS
WITH by_scheme AS (
    SELECT legislator_id, scheme, list(DISTINCT id ORDER BY id) AS ids
    FROM legislator_ids
    GROUP BY legislator_id, scheme
),

outside AS (
    SELECT legislator_id, map(list(scheme ORDER BY scheme), list(ids ORDER BY scheme)) AS ids
    FROM by_scheme
    GROUP BY legislator_id
),

covered AS (
    SELECT p.model, r.legislature, r.session, r.chamber, max(r.date) AS latest
    FROM rollcall_params AS p
    JOIN rollcalls AS r USING (rollcall_id)
    GROUP BY p.model, r.legislature, r.session, r.chamber
    UNION ALL BY NAME
    FROM legisdb_internal.spoken_in()
),

held AS (
    SELECT
        p.model, p.legislator_id, p.session,
        arg_max(
            { 'party': s.party, 'state': s.state, 'district': s.district, 'chamber': s.chamber },
            (
                coalesce(c.latest, '0001-01-01'), length(s.session), s.session,
                coalesce(s.start_date, '0001-01-01'), s.chamber, s.party
            )
        ) AS seat
    FROM ideal_points AS p
    JOIN service AS s ON p.legislator_id = s.legislator_id AND coalesce(p.session = s.session, true)
    JOIN covered AS c
        ON p.model = c.model AND s.session = c.session AND s.chamber = c.chamber
        AND s.legislature IS NOT DISTINCT FROM c.legislature
    WHERE p.dim = 1
    GROUP BY p.model, p.legislator_id, p.session
)

SELECT
    p.model, p.legislator_id, l.name,
    coalesce(p.sat_for, h.seat.party, l.party) AS party,
    coalesce(h.seat.state, l.state) AS state,
    h.seat.district AS district,
    h.seat.chamber AS chamber,
    p.session, p.dim, p.estimate, p.se, p.ci_low, p.ci_high, p.n_votes, l.bioguide_id, l.icpsr_id,
    o.ids['govtrack'][1] AS govtrack_id,
    o.ids['lis'][1] AS lis_id,
    o.ids['opensecrets'][1] AS opensecrets_id,
    o.ids['openstates'][1] AS openstates_id,
    o.ids, p.caveat, p.far_wing
FROM ideal_points AS p
LEFT JOIN legislators AS l ON p.legislator_id = l.legislator_id
LEFT JOIN outside AS o ON p.legislator_id = o.legislator_id
LEFT JOIN held AS h
    ON p.model = h.model AND p.legislator_id = h.legislator_id
    AND p.session IS NOT DISTINCT FROM h.session;

-- One row for each row of scaling_scores, with the text's speaker or bill where the file has it.
-- party is the speaker's on the text's date.
CREATE VIEW document_scores AS
WITH texts AS (
    SELECT
        d.doc_id, d.legislator_id, d.bill_id, d.date,
        NULL::VARCHAR AS legislature, NULL::VARCHAR AS session, NULL::VARCHAR AS chamber
    FROM documents AS d
)

SELECT
    s.model, s.doc_id, d.legislator_id, l.name, d.party, d.bill_id, b.title, d.date,
    s.* EXCLUDE (model, doc_id)
FROM scaling_scores AS s
LEFT JOIN with_party('texts') AS d ON s.doc_id = d.doc_id
LEFT JOIN legislators AS l ON d.legislator_id = l.legislator_id
LEFT JOIN bills AS b ON d.bill_id = b.bill_id;

-- One row for each held-out vote of an evaluation: the forecast beside the vote that was cast.
CREATE VIEW prediction_outcomes AS
WITH placed AS (
    SELECT
        p.evaluation, p.rollcall_id, p.legislator_id, p.p_yea, p.yea,
        r.legislature, r.session, r.chamber, r.date, r.bill_id, r.result
    FROM heldout_predictions AS p
    LEFT JOIN rollcalls AS r ON p.rollcall_id = r.rollcall_id
)

SELECT
    p.evaluation, p.rollcall_id, p.session, p.chamber, p.date, p.bill_id, b.title, p.result,
    p.legislator_id, l.name, p.party, p.p_yea,
    CASE WHEN p.yea THEN 'yea' ELSE 'nay' END AS position,
    (p.p_yea > 0.5) = p.yea AS correct,
    vote_loss(p.yea, p.p_yea) AS log_loss
FROM with_party('placed') AS p
LEFT JOIN bills AS b ON p.bill_id = b.bill_id
LEFT JOIN legislators AS l ON p.legislator_id = l.legislator_id;
