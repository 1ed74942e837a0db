"""Ideal points: the sign, what is dropped, and recovery of simulated positions."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg

from legisdb import FitError, InputError
from legisdb.simulate import simulate_votes

STAIRCASE = {"Ann": "111", "Bob": "011", "Cy": "001", "Di": "000"}


def votes_of(records, yea="1"):
    rows = [
        (f"r{j}", who, "yea" if cast == yea else "nay" if cast in "01" else "absent")
        for who, record in records.items()
        for j, cast in enumerate(record)
    ]
    return pd.DataFrame(rows, columns=["rollcall_id", "legislator_id", "position"])


def fitted(db, column="estimate", **options):
    """One column of a new fit, as (members, dims)."""
    db.fit_ideal_points("m", replace=True, **options)
    rows = db.sql(
        f"SELECT {column} FROM ideal_points WHERE model = 'm' ORDER BY legislator_id, session, dim"
    )
    return np.array(rows.fetchall(), float).reshape(-1, options.get("dims", 1))


def with_truth(seed, members=60, rollcalls=250, spread=(2,), cast=0.9):
    """Standardised true points, and simulated votes."""
    rng = np.random.default_rng(seed)
    truth = rng.normal(size=(members, len(spread)))
    truth = np.linalg.qr(truth - truth.mean(axis=0))[0] * np.sqrt(members - 1)
    slopes = rng.normal(0, spread, (rollcalls, len(spread)))
    return truth, simulate_votes(truth, slopes, rng.normal(size=rollcalls), cast, seed)


def aligned(truth, estimate):
    return truth @ linalg.orthogonal_procrustes(truth, estimate)[0]


@pytest.mark.parametrize("yea", "10")
@pytest.mark.parametrize("posterior", ["joint", "factorised"])
def test_the_named_member_is_positive(db, yea, posterior):
    for seed in range(10):
        points = fitted(
            db, votes=votes_of(STAIRCASE, yea), positive="Di", seed=seed, posterior=posterior
        )
        assert (np.diff(points[:, 0]) > 0.1).all()


def test_the_default_sign_rule_is_fixed_and_recorded(db):
    assert np.allclose(
        fitted(db, votes=votes_of(STAIRCASE)), fitted(db, votes=votes_of(STAIRCASE, "0")), atol=1e-3
    )
    rule = "Ann, the first id away from the centre, is negative"
    assert db.sql("SELECT sign_rule, converged FROM models").fetchall() == [(rule, True)]


@pytest.mark.parametrize(
    ("parties", "rule"),
    [("RDDD", "Republicans are positive"), ("XXYZ", "the largest party, X, is positive")],
)
def test_parties_decide_the_default_sign(db, parties, rule):
    members = pd.DataFrame({"legislator_id": list(STAIRCASE), "party": list(parties)})
    db.import_tables({"legislators": members, "votes": votes_of(STAIRCASE)})
    assert fitted(db)[0, 0] > 0
    assert db.sql("SELECT sign_rule FROM models").fetchall() == [(rule,)]
    assert fitted(db, positive=parties[-1])[0, 0] < 0


def test_a_unanimous_roll_call_is_listed_and_changes_nothing(db):
    before = fitted(db, votes=votes_of(STAIRCASE))
    after = fitted(db, votes=votes_of({who: record + "1" for who, record in STAIRCASE.items()}))
    assert (before == after).all()
    assert db.sql("SELECT kind, id, reason FROM dropped").fetchall() == [
        ("rollcall", "r3", "unanimous")
    ]
    assert db.sql("SELECT rollcall_id FROM cutpoints ORDER BY ALL").fetchall() == [
        ("r0",),
        ("r1",),
        ("r2",),
    ]


def test_an_election_coded_as_yeas_and_nays_is_not_scaled(db):
    db.import_tables(
        {"votes": votes_of({who: record + record[0] for who, record in STAIRCASE.items()})}
    )
    db.execute("UPDATE rollcalls SET category = 'election' WHERE rollcall_id = 'r3'")
    fitted(db)
    assert db.sql("SELECT id, reason FROM dropped").fetchall() == [("r3", "an election")]


def test_an_unknown_anchor_gets_a_suggestion(db):
    with pytest.raises(InputError, match=r"no such member or party as 'Dee'.*'Di'"):
        fitted(db, votes=votes_of(STAIRCASE), positive="Dee")
    with pytest.raises(InputError, match=r"no such member as 'Dee'.*'Di'"):
        fitted(
            db,
            votes=votes_of(STAIRCASE),
            anchors=pd.DataFrame({"legislator_id": ["Dee"], "estimate": [1]}),
        )


def test_one_estimate_when_pooled_and_two_when_split(db):
    sessions = pd.DataFrame({"rollcall_id": [f"r{j}" for j in range(6)], "session": list("111222")})
    db.import_tables(
        {"rollcalls": sessions, "votes": votes_of({w: 2 * r for w, r in STAIRCASE.items()})}
    )
    ann = (
        "SELECT p.session, note FROM ideal_points p, models WHERE legislator_id = 'Ann' ORDER BY 1"
    )
    fitted(db)
    ((session, note),) = db.sql(ann).fetchall()
    assert session is None and note.startswith("Pooled: one estimate for each member")
    fitted(db, dynamic=True)
    rows = db.sql(ann).fetchall()
    assert [session for session, _ in rows] == ["1", "2"]
    assert "each member and session" in rows[0][1]


def test_filters_list_what_they_drop(db):
    records = {w: r + "0" for w, r in STAIRCASE.items()} | {"Eve": "1..1", "Flo": "...."}
    fitted(db, votes=votes_of(records), min_votes=3)
    assert db.sql("SELECT id, reason FROM dropped ORDER BY ALL").fetchall() == [
        ("Eve", "under 3 votes on the roll calls kept"),
        ("Flo", "under 3 votes on the roll calls kept"),
        ("r3", "unanimous"),
    ]
    fitted(db, votes=votes_of(records), min_minority=0.25)
    assert ("r3", "minority under 25%") in db.sql("SELECT id, reason FROM dropped").fetchall()


def test_groups_that_share_no_member_are_not_put_on_one_scale(simulated):
    with pytest.raises(FitError, match=r"2 groups that share no member.*chamber 'senate'.*per :="):
        simulated.fit_ideal_points("m")
    assert simulated.sql("FROM models").fetchall() == []


def test_bad_votes_are_refused(db):
    with pytest.raises(InputError, match="more than one vote by Ann on r0"):
        fitted(db, votes=pd.concat([votes_of(STAIRCASE), votes_of({"Ann": "0"})]))
    with pytest.raises(InputError, match=r"unknown position.*maybe"):
        fitted(db, votes=votes_of(STAIRCASE).replace("nay", "maybe"))
    with pytest.raises(FitError, match="No divided roll call"):
        fitted(db, votes=votes_of({"Ann": "10", "Bob": "10"}))
    with pytest.raises(FitError, match="cannot show 4 dimensions"):
        fitted(db, votes=votes_of(STAIRCASE), dims=4)


@given(st.lists(st.text("01.", min_size=6, max_size=6), min_size=2, max_size=8))
def test_any_small_chamber_gives_finite_answers_or_a_reason(reused, records):
    votes = votes_of({f"m{i}": record for i, record in enumerate(records)})
    try:
        points = fitted(reused, "estimate + coalesce(se, length(caveat))", votes=votes)
    except (FitError, InputError) as error:
        assert any(why in str(error) for why in ("No divided", "share no member", "no yea or nay"))
        return
    assert np.isfinite(points).all()
    assert len(points) + len(reused.sql("FROM dropped WHERE kind = 'legislator'")) == len(records)


@pytest.mark.parametrize("dims", [1, 2])
def test_row_order_threads_and_interface_change_nothing(db, dims):
    _, votes = with_truth(0, members=300, rollcalls=700, spread=(2, 1))
    db.execute("SET threads = 1")
    first = fitted(db, "estimate + se", votes=votes, dims=dims)
    db.execute("SET threads = 3; CREATE TEMP TABLE shuffled AS FROM votes LIMIT 0")
    db.register("frame", votes)
    db.execute("INSERT INTO shuffled BY NAME FROM frame ORDER BY hash(rollcall_id, legislator_id)")
    db.sql(f"CALL fit_ideal_points('again', votes := 'shuffled', dims := {dims})")
    again = (
        "SELECT estimate + se FROM ideal_points WHERE model = 'again' ORDER BY legislator_id, dim"
    )
    assert (np.ravel(db.sql(again).fetchall()) == first.ravel()).all()


@pytest.mark.parametrize(
    ("members", "rollcalls", "cast", "spread"),
    [
        (30, 200, 0.9, (2,)),
        (100, 400, 0.95, (3,)),
        (400, 300, 0.5, (2,)),
        (150, 300, 0.9, (2.5, 1.5)),
        (1600, 150, 0.7, (2,)),
    ],
)
def test_intervals_cover_the_truth(db, members, rollcalls, cast, spread):
    hits = []
    for seed in range(-(-1200 // members)):
        truth, votes = with_truth(seed, members, rollcalls, spread, cast)
        estimate = fitted(db, votes=votes, dims=len(spread))
        se = np.ravel(db.sql("SELECT se FROM ideal_points ORDER BY legislator_id, dim").fetchall())
        hits += list(abs(aligned(truth, estimate) - estimate).ravel() < 1.96 * se)
    assert 0.93 <= np.mean(hits) <= 0.97


def test_errors_do_not_jump_at_the_size_where_they_become_approximate(db):
    votes = with_truth(7, members=1501, rollcalls=60)[1].to_pandas()
    exact = fitted(db, "se", votes=votes[votes.legislator_id != "L01500"])
    assert db.sql("SELECT note FROM models").fetchall() == [(None,)]
    approximate = fitted(db, "se", votes=votes)[:-1]
    assert "approximate" in db.sql("SELECT note FROM models").fetchall()[0][0]
    assert abs(approximate / exact - 1).max() < 0.02


def test_dimensions_are_uncorrelated_ordered_and_chosen_rightly(db):
    truth, votes = with_truth(1, members=100, rollcalls=400, spread=(1.2, 3))
    points = fitted(db, votes=votes, dims=2, positive=["L00003", "L00007"])
    assert np.allclose(np.cov(points.T), np.eye(2)) and points[3, 0] > 0 and points[7, 1] > 0
    assert abs(np.corrcoef(points[:, 0], truth[:, 1])[0, 1]) > 0.98
    assert db.choose_dims(votes=votes).filter("best").select("dims").fetchall() == [(2,)]


def test_anchors_are_pinned_and_set_the_scale(db):
    truth, votes = with_truth(2)
    low, high = truth.argmax(), truth.argmin()
    anchors = pd.DataFrame({"legislator_id": [f"L{low:05d}", f"L{high:05d}"], "estimate": [0, 100]})
    points = fitted(db, votes=votes, anchors=anchors)[:, 0]
    assert np.allclose(points[[low, high]], [0, 100], atol=0.01)
    assert np.corrcoef(points, truth[:, 0])[0, 1] < -0.98


def test_sessions_that_overlap_a_little_share_one_direction(db):
    rng = np.random.default_rng(3)
    truth, session = rng.normal(size=330), np.arange(1000) // 100
    seat = rng.permutation(330)[None, :] - 30 * session[:, None]
    votes = simulate_votes(
        truth, rng.normal(0, 2, 1000), rng.normal(size=1000), (seat >= 0) & (seat < 60)
    )
    assert abs(np.corrcoef(fitted(db, votes=votes)[:, 0], truth)[0, 1]) > 0.96


def test_the_dynamic_model_recovers_drift(db):
    rng = np.random.default_rng(4)
    paths = rng.normal(size=50) + np.cumsum(rng.normal(0, 0.15, (10, 50)), axis=0)
    paths = (paths - paths.mean()) / paths.std()
    frames = []
    for session, truth in enumerate(paths):
        votes = simulate_votes(
            truth, rng.normal(0, 2.5, 200), rng.normal(size=200), 0.95, session
        ).to_pandas()
        frames.append(
            votes.assign(rollcall_id=votes.rollcall_id + f"-{session}", session=session + 5)
        )
    votes = pd.concat(frames)
    rollcalls = votes[["rollcall_id", "session"]].drop_duplicates()
    db.import_tables({"rollcalls": rollcalls, "votes": votes.drop(columns="session")})
    db.fit_ideal_points("m", dynamic=True, positive=f"L{paths.mean(axis=0).argmax():05d}")
    rows = db.sql("SELECT estimate, se FROM ideal_points ORDER BY session::INTEGER, legislator_id")
    estimate, se = (column.reshape(10, 50) for column in rows.fetchnumpy().values())
    assert np.corrcoef(estimate[-1] - estimate[0], paths[-1] - paths[0])[0, 1] > 0.85
    assert 0.92 <= np.mean(abs(estimate - paths) < 1.96 * se) <= 0.98


def test_bootstrap_draws_agree_with_the_standard_errors(db):
    se = fitted(db, "se", votes=with_truth(5)[1], bootstrap=100)[:, 0]
    spread = db.sql(
        "SELECT stddev(estimate) FROM ideal_point_draws "
        "GROUP BY legislator_id ORDER BY legislator_id"
    )
    # The central 95% of only 100 draws covers 95% if they are 7.7% wider than the errors.
    assert 0.85 < np.median(np.ravel(spread.fetchall()) / se) / 1.077 < 1.1


def test_new_members_are_placed_without_a_refit(db):
    truth, votes = with_truth(6, members=900, rollcalls=120)
    db.register("everyone", votes)
    db.execute("""
        CREATE TEMP VIEW old AS FROM everyone WHERE legislator_id < 'L00200';
        CREATE TEMP VIEW new AS FROM everyone WHERE legislator_id >= 'L00200'
            UNION ALL VALUES ('elsewhere', 'stranger', 'yea')
    """)
    truth = (truth[:, 0] - truth[:200].mean()) / truth[:200].std(ddof=1)
    db.fit_ideal_points("m", votes="old", positive=f"L{truth[:200].argmax():05d}")
    placed = db.sql("FROM place_members('m', 'new') ORDER BY legislator_id").df()
    held = (placed.ci_low[:-1] <= truth[200:]) & (truth[200:] <= placed.ci_high[:-1])
    assert 0.93 <= held.mean() <= 0.97
    assert np.isnan(placed.estimate.iloc[-1]) and "no yea or nay" in placed.note.iloc[-1]
