"""Forecasts of real bills, from one earlier session."""

import pytest

pytestmark = pytest.mark.slow


def scores_of(db, **options):
    return db.evaluate("e", method="bills", **options).df().set_index(["method", "outcome"])


def test_michigan_across_a_change_of_majority(michigan):
    scores = scores_of(michigan)
    assert (scores.auc["bills"] > 0.7).all()
    assert (scores.log_loss["bills"] < 0.93 * scores.log_loss["base rate"]).all()
    assert "2025 (not over)" in michigan.fit_bill_model("m").df().note[0]
    # Republicans held the House in 2025, and Democrats the Senate.
    chances = michigan.sql("""
        SELECT bill_type, party, avg(p_passed)
        FROM predict_bills('m')
        JOIN bills USING (bill_id)
        JOIN sponsors USING (bill_id)
        JOIN legislators USING (legislator_id)
        WHERE role = 'sponsor' AND stage = 'introduced'
        GROUP BY ALL
    """).fetchall()
    mean = {(kind, party): p for kind, party, p in chances}
    assert mean["hb", "R"] > 2 * mean["hb", "D"]
    assert mean["sb", "D"] > 2 * mean["sb", "R"]


def test_the_110th_congress_from_the_109th(db, shared):
    db.import_files(shared / "congress_introduced" / "tables")
    scores = scores_of(db, session="110")
    assert (scores.auc["bills"] > 0.85).all()
    assert (scores.log_loss["bills"] < 0.8 * scores.log_loss["base rate"]).all()
