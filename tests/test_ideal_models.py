"""Draws, and the by-party, ordered, unfolding and issue-adjusted models."""

import numpy as np
import pandas as pd
import pytest
from databases import value
from ideal_samples import (
    chamber,
    court,
    covered,
    covered_by_draws,
    fit,
    gaps_covered,
    load,
    member,
    shifts_covered,
    vote,
)

from legisdb import InputError, plots


def assert_views_match_the_fit(db):
    """`fitted_votes` works out in SQL what the solver worked out in its kernels."""
    found = "SELECT count(*), sum(ln(p_actual)) FROM fitted_votes WHERE model = 'm'"
    stored = "SELECT sum(n_votes), sum(log_likelihood) FROM {} WHERE model = 'm'"
    for table in ("ideal_points", "rollcall_fit"):
        expected = db.sql(stored.format(table)).fetchall()[0]
        assert db.sql(found).fetchall()[0] == pytest.approx(expected, rel=1e-4)


def assert_placing_finds_the_fitted_points(db, rows):
    placed = db.sql("FROM place_members('m', 'votes') ORDER BY legislator_id").df()
    assert np.median(abs(placed.estimate - rows.estimate)) < 0.05
    assert (placed.n_votes == rows.n_votes).all()


@pytest.mark.parametrize(("option", "n_draws", "bodies"), [("draws", 400, 8), ("bootstrap", 40, 5)])
def test_draws_cover_in_a_dynamic_court(db, option, n_draws, bodies):
    shares = []
    for seed in range(bodies):
        rng = np.random.default_rng(seed)
        rows = fit(db, vote(rng, court(rng, 0.1, terms=24), 40), dynamic=True, **{option: n_draws})
        shares.append(covered_by_draws(db, rows).mean())
    assert 0.92 <= np.mean(shares) <= 0.98


@pytest.mark.parametrize("dims", [1, 2])
def test_draws_have_the_standard_errors_and_follow_the_seed(db, dims):
    rng = np.random.default_rng(0)
    body = vote(rng, chamber(rng, 40, dims), 200)
    query = "SELECT stddev(estimate) FROM ideal_point_draws GROUP BY legislator_id, dim "
    spreads = []
    for seed in (0, 0, 1):
        rows = fit(db, body, draws=2000, seed=seed)
        spreads.append(np.ravel(db.sql(query + "ORDER BY legislator_id, dim").fetchall()))
        assert np.allclose(spreads[-1], rows.se, rtol=0.07)
    assert np.allclose(spreads[0], spreads[1]) and not np.allclose(spreads[0], spreads[2])


def test_medians_gaps_and_pivots_have_the_intervals_of_the_draws(db):
    rng = np.random.default_rng(1)
    body = vote(rng, chamber(rng, 21, polarised=True), 150, parties=True)
    rows = fit(db, body, draws=300)
    draws = db.sql("SELECT estimate FROM ideal_point_draws ORDER BY draw, legislator_id").df()
    draws = draws.to_numpy().reshape(300, 21)
    right, left, ordered = np.median(draws[:, 1::2], 1), np.median(draws[:, ::2], 1), np.sort(draws)
    for source, values in {
        "party_medians WHERE party = 'R'": right,
        "polarisation": right - left,
        "pivot_intervals('m') WHERE quantity = 'median'": ordered[:, 10],
        "pivot_intervals('m') WHERE quantity = 'gridlock'": ordered[:, 12] - ordered[:, 8],
    }.items():
        (found,) = db.sql(f"SELECT ci_low, ci_high FROM {source}").fetchall()
        assert found == pytest.approx(np.quantile(values, [0.025, 0.975]))
    assert gaps_covered(db, rows).all()
    fit(db, body)
    assert db.sql("SELECT distance > 1, ci_low FROM polarisation").fetchall() == [(True, None)]


def test_a_switcher_has_an_estimate_for_each_party(db):
    rng = np.random.default_rng(2)
    points = np.tile(chamber(rng, 30, polarised=True), (2, 1, 1))
    points[:, 0, 0] = -1, 1
    tables = vote(rng, points, 150, parties=True).tables
    dates = np.repeat(["2021-03-01", "2021-09-01"], 150)
    tables["rollcalls"] = tables["rollcalls"].assign(session="1", chamber="house", date=dates)
    service = tables["legislators"].assign(session="1", chamber="house", start_date="2021-01-01")
    switch = service[:1].assign(party="R", start_date="2021-06-01")
    tables["legislators"]["name"] = "Member " + service.legislator_id
    db.import_tables(tables | {"service": pd.concat([service, switch])})
    assert db.fit_ideal_points("m", by_party=True, draws=50).df().n_legislators[0] == 30
    both = db.sql(f"FROM legislator_scores WHERE legislator_id = '{member(0)}' ORDER BY party").df()
    assert value(db, "SELECT count(DISTINCT (legislator_id, party)) FROM ideal_points") == 31
    assert list(both.party) == ["D", "R"] and set(both.name) == {"Member L00000"}
    assert np.allclose(both.estimate, [-1, 1], atol=0.35)
    for view in ("ideal_points", "member_fit", "seated_points", "rank_intervals"):
        assert value(db, f"SELECT count(*) FROM {view}") == 31
    assert value(db, "SELECT count(*) FROM seated_draws") == 31 * 50
    assert value(db, "SELECT count(*) FROM pivot_chances('m')") == 30
    assert_views_match_the_fit(db)
    db.execute("UPDATE service SET start_date = '2021-12-01' WHERE start_date = '2021-06-01'")
    assert db.check_models().df().stale[0]


def test_abstentions_are_counted_when_ignored_and_sharpen_an_ordered_fit(db):
    rng = np.random.default_rng(3)
    body = vote(rng, chamber(rng, 100), 120, model="ordered")
    n_present = (body.tables["votes"].position == "present").sum()
    plain = fit(db, body)
    assert f"Abstentions ignored: {n_present:,};" in value(db, "SELECT note FROM models")
    rows = fit(db, body, abstain="middle")
    assert rows.se.mean() < plain.se.mean() and 0.9 <= covered(rows).mean() <= 0.99
    assert value(db, "SELECT sum(n_present) FROM rollcall_params") == n_present
    assert value(db, "SELECT avg(half_width) FROM rollcall_params") == pytest.approx(0.7, abs=0.1)
    assert_views_match_the_fit(db)
    assert_placing_finds_the_fitted_points(db, rows)
    given = fit(
        db, body, abstain="middle", votes=body.tables["votes"].replace("present", "Abstain")
    )
    assert np.allclose(given.estimate, rows.estimate)


def test_without_abstentions_the_ordered_fit_is_the_plain_one(db):
    rng = np.random.default_rng(4)
    body = vote(rng, chamber(rng, 60, 2), 200)
    ordered, plain = fit(db, body, abstain="middle"), fit(db, body)
    errors = [abs(rows.estimate - rows.truth).mean() for rows in (ordered, plain)]
    assert errors[0] == pytest.approx(errors[1], rel=0.05)
    assert ordered.estimate.corr(plain.estimate) > 0.999


def test_the_united_nations_match_bailey_strezhnev_and_voeten(db, shared):
    folder = shared / "panels" / "united_nations"
    db.import_files(folder / "tables")
    db.fit_ideal_points("m", dynamic=True, abstain="middle", positive="United States", se=False)
    published = pd.read_csv(folder / "expected.csv", dtype={"session": str})
    both = db.sql("FROM ideal_points").df().merge(published)
    assert both.groupby("session").apply(lambda s: s.estimate.corr(s.score)).mean() >= 0.975


def test_unfolding_recovers_ends_against_the_middle(db):
    rng = np.random.default_rng(5)
    points = chamber(rng, 100, polarised=True)
    points[0, [1, 3, 5], 0] = 2.4, 2.5, 2.6
    body = vote(rng, points, 300, 3.0, model="ends", parties=True)
    plain = fit(db, body, positive="R")
    assert plain.estimate.rank(ascending=False)[[1, 3, 5]].min() > 15
    rows = fit(db, body, positive="R", shape="unfolding")
    assert set(rows.estimate.nlargest(3).index) == {1, 3, 5}
    assert rows.estimate.corr(rows.truth) > 0.98
    assert_views_match_the_fit(db)
    assert_placing_finds_the_fitted_points(db, rows)
    fit(db, body, positive="D", shape="unfolding")
    assert_views_match_the_fit(db)


def test_without_rebels_unfolding_changes_little_and_nobody_is_flagged(db):
    rng = np.random.default_rng(6)
    body = vote(rng, chamber(rng, 100, polarised=True), 300, parties=True)
    plain = fit(db, body)
    assert plain.caveat.isna().all()
    assert fit(db, body, shape="unfolding").estimate.corr(plain.estimate) > 0.998


def test_a_far_wing_that_votes_no_is_flagged_and_not_shown_as_moderate(db):
    rng = np.random.default_rng(7)
    body = vote(rng, chamber(rng, 60, polarised=True), 300, "sharp", parties=True)
    votes = body.tables["votes"]
    consensus = votes.rollcall_id >= "V000200"
    votes.loc[consensus, "position"] = np.where(rng.random(consensus.sum()) < 0.02, "nay", "yea")
    rebel = votes.legislator_id.isin([member(1), member(3)])
    votes.loc[rebel & (rng.random(len(votes)) < 0.5), "position"] = "nay"
    rows = fit(db, body, positive="R")
    assert list(rows.index[rows.caveat.notna()]) == [1, 3]
    labels = [label.get_text() for label in plots.ideal_points(db, "m").axes[0].get_yticklabels()]
    assert sorted(labels[-2:]) == ["L00001 †", "L00003 †"]  # below the ranking


@pytest.mark.slow
def test_michigans_far_right_goes_to_its_own_end(michigan):
    scope = {"session": "2025", "chamber": "house", "replace": True}
    michigan.fit_ideal_points("m", **scope)
    most_central = "SELECT name, caveat FROM legislator_scores ORDER BY abs(estimate) LIMIT 1"
    ((name, note),) = michigan.sql(most_central).fetchall()
    assert "may not be a moderate" in note
    michigan.fit_ideal_points("m", shape="unfolding", **scope)
    assert value(michigan, "SELECT arg_max(name, estimate) FROM legislator_scores") == name


@pytest.fixture
def by_issue():
    rng = np.random.default_rng(8)
    return vote(rng, chamber(rng, 80), 600, issues=6)


def test_shifts_cover_and_vanish_when_subjects_are_shuffled(db, by_issue):
    rows = fit(db, by_issue, issues="subject")
    assert 0.92 <= shifts_covered(db, by_issue, rows).mean() <= 0.98
    assert_views_match_the_fit(db)
    first = db.sql("FROM issue_departures LIMIT 1").df().iloc[0]
    assert abs(by_issue.shifts[int(first.legislator_id[1:]), int(first.issue[-2:])]) > 0.5
    bills = by_issue.tables["bills"]
    bills["subject"] = np.random.default_rng(0).permutation(bills.subject)
    fit(db, by_issue, issues="subject")
    assert value(db, "SELECT avg(is_clear::INTEGER) FROM issue_departures") < 0.01


def test_issues_come_alike_from_subjects_or_a_table_and_go_stale_with_them(db, by_issue):
    load(db, by_issue)
    db.execute("""
        DELETE FROM votes WHERE legislator_id = 'L00000'
            AND rollcall_id IN (SELECT bill_id FROM bills WHERE subject = 'issue 00');
        CREATE TABLE own (rollcall_id, issue, weight) AS SELECT bill_id, subject, 1.0 FROM bills;
        CALL fit_ideal_points('a', issues := 'subject');
        CALL fit_ideal_points('b', issues := 'own')
    """)
    rows = "SELECT * EXCLUDE (model) FROM issue_positions WHERE model = '{}' ORDER BY ALL"
    found = db.sql(rows.format("a")).fetchall()
    assert found == db.sql(rows.format("b")).fetchall()
    assert found[0][:5] == ("L00000", "issue 00", None, None, 0)
    db.execute("UPDATE bills SET subject = 'issue 01' WHERE subject = 'issue 02'")
    stale = "SELECT list(name) FROM check_models() WHERE stale"
    assert value(db, stale) == ["a"]
    db.execute("CALL refit(); UPDATE own SET weight = 0.5")
    assert value(db, stale) == ["b"]
    db.execute("UPDATE own SET weight = -1 WHERE rollcall_id = 'V000007'")
    with pytest.raises(InputError, match=r"has the row V000007, .*weight of 0 or more"):
        db.refit("b")


def test_issues_come_from_a_topic_model(simulated):
    scope = "session := '1', chamber := 'house'"
    simulated.execute(f"""
        CALL fit_vote_model('t', method := 'iptm', topics := 4, {scope});
        CALL fit_ideal_points('m', issues := 't', {scope})
    """)
    assert value(simulated, "SELECT count(DISTINCT issue) FROM issue_positions") == 4
    totals = simulated.sql("SELECT sum(weight) FROM rollcall_issues GROUP BY rollcall_id")
    assert np.allclose(totals.fetchall(), 1)
    assert_views_match_the_fit(simulated)
    with pytest.raises(InputError, match=r"'m' is a model of kind ideal_points.*has no topics"):
        simulated.fit_ideal_points("n", issues="m", session="1", chamber="house")
