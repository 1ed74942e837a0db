-- One row for each yea or nay, with the roll call's place and the member's party there.
CREATE VIEW party_votes AS
SELECT legislature, session, chamber, rollcall_id, legislator_id, party, position = 'yea' AS yea
FROM bill_votes
WHERE position IN ('yea', 'nay');

-- One row for each roll call and party: Rice's index, from 0 (split evenly) to 1 (united).
CREATE VIEW rice_cohesion AS
SELECT
    legislature, session, chamber, rollcall_id, party,
    count(*) FILTER (yea) AS n_yea,
    count(*) FILTER (NOT yea) AS n_nay,
    abs(n_yea - n_nay) / (n_yea + n_nay) AS rice
FROM party_votes
WHERE party IS NOT NULL
GROUP BY legislature, session, chamber, rollcall_id, party;

-- One row for each member, session and chamber: how often they sided with most of their party, on
-- the roll calls where majorities of the chamber's two largest parties were opposed.
CREATE VIEW party_unity AS
WITH largest AS (
    SELECT legislature, session, chamber, party
    FROM party_votes
    WHERE party IS NOT NULL
    GROUP BY legislature, session, chamber, party
    QUALIFY row_number() OVER (PARTITION BY legislature, session, chamber ORDER BY count(*) DESC, party) <= 2
),

opposed AS (
    SELECT c.rollcall_id
    FROM rice_cohesion AS c
    JOIN largest AS big
        ON c.party = big.party AND c.legislature IS NOT DISTINCT FROM big.legislature
        AND c.session IS NOT DISTINCT FROM big.session AND c.chamber IS NOT DISTINCT FROM big.chamber
    GROUP BY c.rollcall_id
    HAVING bool_or(c.n_yea > c.n_nay) AND bool_or(c.n_yea < c.n_nay)
)

SELECT
    v.legislature, v.session, v.chamber, v.legislator_id, v.party,
    count(*) AS n_votes,
    avg((v.yea = (c.n_yea > c.n_nay))::INTEGER) AS unity
FROM party_votes AS v
JOIN opposed USING (rollcall_id)
JOIN rice_cohesion AS c USING (rollcall_id, party)
WHERE c.n_yea <> c.n_nay
GROUP BY v.legislature, v.session, v.chamber, v.legislator_id, v.party;

-- One row for each ordered pair of members in a session and chamber: the share of the roll calls
-- on which both voted that they voted alike. Votes are packed 64 to a word, for speed.
CREATE VIEW pairwise_agreement AS
WITH numbered AS (
    SELECT
        rollcall_id, legislature, session, chamber,
        row_number() OVER (PARTITION BY legislature, session, chamber ORDER BY rollcall_id) AS place
    FROM rollcalls
),

words AS (
    SELECT
        legislature, session, chamber, legislator_id,
        place // 64 AS word,
        bit_or(1::UBIGINT << (place % 64)::UBIGINT) AS voted,
        bit_or((position = 'yea')::UBIGINT << (place % 64)::UBIGINT) AS yeas
    FROM (SELECT rollcall_id, legislator_id, position FROM votes) AS cast_votes
    JOIN numbered USING (rollcall_id)
    WHERE position IN ('yea', 'nay')
    GROUP BY legislature, session, chamber, legislator_id, word
)

SELECT
    a.legislature, a.session, a.chamber, a.legislator_id, b.legislator_id AS other_id,
    sum(bit_count(a.voted & b.voted))::BIGINT AS n_votes,
    sum(bit_count(a.voted & b.voted & ~xor(a.yeas, b.yeas))) / n_votes AS agreement
FROM words AS a
JOIN words AS b
    ON a.word = b.word AND a.legislature IS NOT DISTINCT FROM b.legislature
    AND a.session IS NOT DISTINCT FROM b.session AND a.chamber IS NOT DISTINCT FROM b.chamber
WHERE a.legislator_id <> b.legislator_id
GROUP BY a.legislature, a.session, a.chamber, a.legislator_id, b.legislator_id
HAVING n_votes > 0;
