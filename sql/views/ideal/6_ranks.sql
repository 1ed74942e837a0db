-- One row for each bootstrap draw and member, in each session and chamber: their rank, counted
-- from the negative end, among everyone who sat there.
CREATE VIEW draw_ranks AS
SELECT
    d.model, s.session, s.chamber, d.dim, d.draw, d.legislator_id, s.start_date, s.end_date,
    row_number() OVER (body ORDER BY d.estimate, d.legislator_id) AS rank
FROM ideal_point_draws AS d
JOIN seated_points AS s
    ON d.model = s.model AND d.legislator_id = s.legislator_id AND d.dim = s.dim
    AND coalesce(d.session = s.session, true)
WINDOW body AS (PARTITION BY d.model, s.session, s.chamber, d.dim, d.draw);

-- One row for each member of a bootstrapped model: their median rank and its 95% interval.
CREATE VIEW rank_intervals AS
SELECT
    r.model, r.session, r.chamber, r.dim, r.legislator_id,
    quantile_disc(r.rank, 0.5) AS rank,
    quantile_disc(r.rank, 0.025) AS rank_low,
    quantile_disc(r.rank, 0.975) AS rank_high
FROM draw_ranks AS r
GROUP BY r.model, r.session, r.chamber, r.dim, r.legislator_id;

-- Each member's chance of being the median, and of being the pivot who completes a coalition of
-- `share` of the members, built from the negative or from the positive end; 3/5 gives the
-- filibuster pivots. Only those seated on `on_day` count: by default, at the session's end.
-- In an even chamber the middle two share the median.
CREATE MACRO pivot_chances(fitted, share := 0.6, on_day := NULL) AS TABLE
WITH _dated AS (
    SELECT
        r.*,
        coalesce(on_day::DATE, max(coalesce(r.end_date, '9999-12-31')) OVER _body) AS _day
    FROM draw_ranks AS r
    WHERE r.model = fitted AND r.dim = 1
    WINDOW _body AS (PARTITION BY r.session, r.chamber)
),

_seated AS (
    SELECT
        session, chamber, legislator_id,
        row_number() OVER (_draw ORDER BY rank) AS place,
        count(*) OVER _draw AS size
    FROM _dated
    WHERE coalesce(start_date <= _day, true) AND coalesce(_day <= end_date, true)
    WINDOW _draw AS (PARTITION BY session, chamber, draw)
)

SELECT
    session, chamber, legislator_id,
    avg(greatest(1 - abs(place - (size + 1) / 2), 0)) AS p_median,
    avg((place = ceil(share * size - 1e-9))::INTEGER) AS p_pivot_from_negative,
    avg((size + 1 - place = ceil(share * size - 1e-9))::INTEGER) AS p_pivot_from_positive
FROM _seated
GROUP BY session, chamber, legislator_id;
