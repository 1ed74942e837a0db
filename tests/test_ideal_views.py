"""The views of a fit, against arithmetic on its stored parameters and draws."""

import numpy as np
import pytest


@pytest.mark.parametrize("options", [{}, {"dims": 2}, {"dynamic": True}])
def test_fit_statistics_follow_from_the_stored_parameters(simulated, options):
    simulated.fit_ideal_points("m", chamber="senate", **options)
    votes = simulated.sql("FROM fitted_votes").df()
    alike = votes.groupby(["rollcall_id", "position"]).position.transform("size")
    share = alike / votes.groupby("rollcall_id").position.transform("size")
    votes["minority"], votes["wrong"] = (share < 0.5) + (share == 0.5) / 2, votes.p_actual < 0.5
    expected = (
        len(votes),
        100 * (1 - votes.wrong.mean()),
        1 - votes.wrong.sum() / votes.minority.sum(),
        np.exp(np.log(votes.p_actual).mean()),
    )
    (found,) = simulated.sql("SELECT n_votes, percent_correct, apre, gmp FROM model_fit").fetchall()
    assert found == pytest.approx(expected, rel=1e-5)
    assert len(simulated.sql("FROM surprising_votes")) == votes.wrong.sum()
    if "dynamic" not in options:
        members = votes.groupby("legislator_id")[["wrong", "minority"]].sum()
        apre = simulated.sql("SELECT apre FROM member_fit ORDER BY legislator_id").df().apre
        assert np.allclose(apre, 1 - members.wrong / members.minority)


def test_a_cutting_line_is_where_the_odds_are_even(simulated):
    simulated.fit_ideal_points("one", chamber="house")
    simulated.fit_ideal_points("two", chamber="house", dims=2)
    ((one, two),) = simulated.sql("""
        SELECT (
            SELECT max(abs(cutpoint * p.discrimination + difficulty))
            FROM cutpoints JOIN rollcall_params AS p USING (model, rollcall_id)
        ), max(abs(odds)) FROM (
            SELECT
                sum(discrimination * if(dim = 1, x + cos(radians(angle)), y + sin(radians(angle))))
                + any_value(difficulty) AS odds
            FROM cutting_lines JOIN rollcall_params USING (model, rollcall_id) GROUP BY rollcall_id
        )
    """).fetchall()
    assert one < 1e-9 and two < 1e-9


def test_polarisation_is_the_gap_between_party_medians(simulated):
    simulated.fit_ideal_points("m", chamber="house")
    seated = simulated.sql(
        "FROM ideal_points JOIN service USING (legislator_id) WHERE service.session = '2'"
    ).df()
    medians = seated.groupby("party").estimate.median()
    row = simulated.sql(
        "SELECT negative_party, positive_party, distance FROM polarisation WHERE session = '2'"
    )
    assert row.fetchall() == [("D", "R", pytest.approx(medians["R"] - medians["D"]))]


def test_ranks_and_pivots_come_from_the_draws(simulated):
    simulated.fit_ideal_points("m", chamber="senate", session="1", bootstrap=40)
    draws = (
        simulated.sql("FROM ideal_point_draws")
        .df()
        .pivot(index="draw", columns="legislator_id", values="estimate")
    )
    ranks = draws.rank(axis=1)
    chances = simulated.sql("FROM pivot_chances('m', share := 3/5) ORDER BY legislator_id").df()
    assert np.allclose(chances.p_pivot_from_negative, (ranks == 12).mean())
    assert np.allclose(chances.p_pivot_from_positive, (ranks == 9).mean())
    assert np.allclose(chances.p_median, ranks.isin([10, 11]).mean() / 2)
    intervals = simulated.sql("FROM rank_intervals ORDER BY legislator_id").df()
    assert intervals.rank_low.tolist() == ranks.quantile(0.025, interpolation="lower").tolist()
    leaver = chances.legislator_id[chances.p_median.idxmax()]
    simulated.execute(
        "UPDATE service SET end_date = '2021-06-01' WHERE legislator_id = ?", [leaver]
    )
    assert len(simulated.sql("FROM pivot_chances('m')")) == 19
    assert len(simulated.sql("FROM pivot_chances('m', on_day := '2021-05-01')")) == 20
