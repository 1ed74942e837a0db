"""One legislature's results do not depend on what else the file holds."""

import pytest

import legisdb

OTHERS = """
    INSERT INTO legislators (legislator_id, party)
    SELECT 'o' || i, 'AB'[1 + i % 2] FROM range(200) t(i);
    INSERT INTO rollcalls (rollcall_id, legislature, session, chamber)
    SELECT 'r' || j, 'zz', 'x', 'house' FROM range(5100) t(j);
    INSERT INTO votes
    SELECT 'r' || j, 'o' || i, if(hash(i, j) % 200 + hash(j) % 100 < i + 50, 'yea', 'nay')
    FROM range(5100) s(j), range(200) t(i);
"""
RESULTS = (
    "SELECT name, fingerprint, n_votes FROM models WHERE legislature <> 'zz' ORDER BY ALL",
    "FROM ideal_points WHERE model <> 'theirs' ORDER BY ALL",
    "FROM heldout_predictions ORDER BY ALL",
    "FROM predict_text('m', 'tax relief for farms') ORDER BY ALL",
)


def results(db):
    ((own, session),) = db.sql(
        "SELECT legislature, max(session) FROM rollcalls WHERE legislature <> 'zz' GROUP BY ALL"
    ).fetchall()
    db.fit_ideal_points("each", legislature=own, per=["session", "chamber"], replace=True)
    within = {"legislature": own, "session": session, "method": "party_logit", "replace": True}
    db.fit_vote_model("m", **within)
    db.evaluate("e", n_folds=2, **within)
    return [db.sql(query).fetchall() for query in RESULTS]


@pytest.fixture
def crowded(simulated):
    alone = results(simulated)
    simulated.execute(OTHERS)
    return simulated, alone


def test_a_small_legislature_among_large_ones_gives_what_it_gives_alone(crowded):
    db, alone = crowded
    assert all(alone)
    assert results(db) == alone


def test_checking_one_legislatures_model_hides_no_votes_from_anothers(crowded):
    db, _ = crowded
    db.fit_ideal_points("theirs", legislature="zz", se=False)
    db.drop_model("each")
    stale = "SELECT name FROM check_models() WHERE stale IS NOT false"
    assert db.sql(stale).fetchall() == []
    db.execute("DELETE FROM votes WHERE rollcall_id = 'r7'")
    assert db.sql(stale).fetchall() == [("theirs",)]


def test_a_read_only_file_of_many_legislatures_forecasts(crowded, simulated_path):
    db, alone = crowded
    db.close()
    with legisdb.connect(simulated_path, read_only=True) as reader:
        assert reader.sql(RESULTS[-1]).fetchall() == alone[-1]
