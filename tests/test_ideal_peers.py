"""Ideal points against other programs' results on real votes."""

import pytest


@pytest.fixture
def senate(db, shared):
    folder = shared / "senate_109"
    db.execute(f"""
        CREATE TEMP VIEW s109 AS
        SELECT legislator AS legislator_id, rollcall AS rollcall_id, position
        FROM read_csv('{folder}/s109_votes.csv', all_varchar = true);
        CREATE TEMP VIEW pscl AS SELECT legislator::VARCHAR AS legislator_id, mean, sd
        FROM '{folder}/expected/pscl_ideal_legislators.csv'
    """)
    return db


@pytest.mark.parametrize("posterior", ["joint", "factorised"])
def test_estimates_and_errors_match_pscl(senate, posterior):
    senate.fit_ideal_points("m", votes="s109", positive="49700", posterior=posterior)
    ((n, correlation, gap, ratio),) = senate.sql("""
        SELECT count(*), corr(estimate, mean), max(abs(estimate - mean)), median(se) / median(sd)
        FROM ideal_points JOIN pscl USING (legislator_id)
    """).fetchall()
    assert n == 102 and correlation >= 0.999 and gap <= 0.15
    assert 0.85 <= ratio <= 1.2 if posterior == "joint" else ratio is None


@pytest.mark.parametrize(("dims", "percent", "apre"), [(1, 89.45, 0.706), (2, 90.6, 0.738)])
def test_classification_matches_wnominate(senate, dims, percent, apre):
    senate.fit_ideal_points("m", votes="s109", dims=dims, min_minority=0.025, min_votes=20)
    assert senate.sql("SELECT n_rollcalls, converged FROM models").fetchall() == [(520, True)]
    ((ours, our_apre),) = senate.sql("SELECT percent_correct, apre FROM model_fit").fetchall()
    assert ours >= percent - 0.2 and our_apre == pytest.approx(apre, abs=0.01)


@pytest.mark.parametrize("congress", [113, 116, 118])
def test_the_first_dimension_matches_nokken_poole(db, shared, congress):
    files = {
        k: shared / f"formats/voteview_csv/S{congress}_{k}.csv"
        for k in ("members", "rollcalls", "votes")
    }
    db.import_files(list(files.values()))
    db.fit_ideal_points("m")
    ((n, correlation),) = db.sql(f"""
        SELECT count(*), corr(estimate, nokken_poole_dim1)
        FROM ideal_points JOIN '{files["members"]}' ON legislator_id = bioguide_id
    """).fetchall()
    assert n >= 100 and correlation >= 0.94


@pytest.mark.parametrize("verb", ["fit_ideal_points(", "fit_vote_model(method := 'ridge', "])
def test_chambers_joined_by_two_members_face_the_same_way(congress, verb):
    congress.sql(f"CALL {verb}name := 'both', session := '111')")
    ends = congress.sql("SELECT chamber, positive_party FROM polarisation WHERE model = 'both'")
    assert sorted(ends.fetchall()) == [("house", "R"), ("senate", "R")]


def test_arlen_specter_moves_left(congress):
    congress.sql("CALL fit_ideal_points('moving', dynamic := true)")
    before, after = congress.sql("""
        SELECT ci_low, ci_high FROM ideal_points JOIN legislators USING (legislator_id)
        WHERE model = 'moving' AND name = 'Arlen Specter' AND session >= '110' ORDER BY session
    """).fetchall()
    assert after[1] < before[0]
