-- Positions from speeches: against those from votes, and each side's words.

-- name: vote_models
-- The best match first: by the share of either model's members that both have.
WITH authors AS (
    SELECT legislator_id FROM text_authors WHERE model = $model
),

matches AS (
    SELECT
        p.model, count(DISTINCT p.legislator_id) AS n_members,
        count(DISTINCT a.legislator_id) AS n_shared, (SELECT count(*) FROM authors) AS n_authors
    FROM ideal_points AS p
    LEFT JOIN authors AS a ON p.legislator_id = a.legislator_id
    WHERE p.n_votes > 0
    GROUP BY p.model
)

SELECT m.name
FROM matches
JOIN models AS m ON matches.model = m.name
WHERE n_shared >= 3
ORDER BY n_shared / (n_members + n_authors - n_shared) DESC, m.kind = 'ideal_points' DESC, m.name;

-- name: speech_and_votes
-- Of a member's several estimates from votes, that of the speeches' session, or else their mean.
WITH voted AS (
    SELECT
        legislator_id,
        coalesce(
            avg(estimate) FILTER (session = (SELECT session FROM models WHERE name = $model)),
            avg(estimate)
        ) AS x,
        bool_or(far_wing IS true) AS is_flagged
    FROM ideal_points
    WHERE model = $against AND dim = 1
    GROUP BY legislator_id
)

SELECT
    legislator_id, coalesce(s.name, legislator_id) AS name, coalesce(s.party, 'No party') AS party,
    v.x, s.estimate AS y, s.ci_low, s.ci_high, v.is_flagged
FROM legislator_scores AS s
JOIN voted AS v USING (legislator_id)
WHERE model = $model
ORDER BY legislator_id;

-- name: side_words
-- The first $n words of each side, for the topics that divide most first.
WITH listed AS (
    SELECT
        topic, divide, topic || ': ' || array_to_string(string_split(neutral_words, ', ')[:5], ', ') AS section,
        unnest(string_split(left_words, ', ')[:$n] || string_split(right_words, ', ')[:$n]) AS term
    FROM text_topics
    WHERE model = $model
)

SELECT DISTINCT l.topic, l.divide, l.section, l.term AS label, t.slant * s.unit AS x
FROM listed AS l
JOIN text_topic_terms AS t ON l.topic = t.topic AND l.term = t.term
JOIN text_scales AS s ON t.model = s.model
WHERE t.model = $model
ORDER BY l.divide DESC, l.topic, x;
