"""`legisdb info`, the catalog of functions, and the views that join results to the record."""

import json

import duckdb
import pytest
from commands import copy_demo, refusal, run

import legisdb
from legisdb import sql
from legisdb.api.verb import VERBS


def test_info_lists_the_record_and_a_users_tables(simulated_path):
    run("sql", simulated_path, 'CREATE TABLE "my notes" AS FROM range(1234)')
    shown = run("info", simulated_path)
    assert "simulated 2 senate  90 roll calls, 90 on passage, 20 members, 1,800 votes" in shown
    assert "my notes     1,234 rows" in shown
    assert "no model" in shown


def test_info_finds_stale_models_without_writing(simulated_path):
    with legisdb.connect(simulated_path) as db:
        db.fit_ideal_points("s", per="chamber")
        db.fit_ideal_points("framed", votes=db.sql("FROM votes WHERE rollcall_id LIKE 'h%'").df())
        db.execute("DELETE FROM votes WHERE rollcall_id = 'senate3-1'")
    before = simulated_path.read_bytes()
    rows = json.loads(run("info", simulated_path, "--format", "json"))
    assert [row["stale"] for row in rows if row["kind"] == "model"] == [None, False, True]
    assert run("info", simulated_path).count("[STALE]") == 1
    assert "STALE" not in run("info", simulated_path, "--no-check")
    assert simulated_path.read_bytes() == before


def test_info_makes_no_file(tmp_path):
    assert "does not exist" in refusal("info", tmp_path / "typo.duckdb")
    assert not list(tmp_path.iterdir())


def test_the_catalog_has_every_function_with_its_options(simulated_path):
    with duckdb.connect(simulated_path, read_only=True) as plain:
        stored = "SELECT function_name, parameters FROM duckdb_functions() WHERE NOT internal"
        expected = dict(plain.sql(f"{stored} AND schema_name = 'main'").fetchall())
        listed = plain.sql("""
            SELECT name, list(option ORDER BY place) FILTER (option IS NOT NULL)
            FROM legisdb_functions LEFT JOIN legisdb_options ON name = function GROUP BY name
        """).fetchall()
        lacking = "SELECT name FROM legisdb_functions WHERE summary = '' OR name NOT IN example"
        assert plain.sql(lacking).fetchall() == [], "add them to sql/queries/examples/"
        ((options,),) = plain.sql(
            "SELECT options FROM legisdb_functions WHERE name = 'word_scores'"
        ).fetchall()
    expected |= {name: list(verb.parameters) for name, verb in VERBS.items()}
    assert {name: found or [] for name, found in listed} == expected
    assert options.startswith("counts, refs, smooth := 0, scale := 'linear'")


@pytest.mark.slow
def test_every_example_in_the_catalog_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "votes.csv").write_text("rollcall_id,legislator_id,position\nr1,ann,yea\n")
    with legisdb.connect(copy_demo(tmp_path)) as db:
        db.sql(sql.query("examples/tables"))
        examples = db.sql("""
            SELECT example FROM legisdb_functions WHERE kind <> 'python'
                AND name NOT LIKE 'fetch%' -- test_fetch_publishers.py runs those, against a mirror
            ORDER BY name LIKE 'drop%', example NOT LIKE 'CALL%', name
        """).fetchall()
        for (example,) in examples:
            assert db.sql(example).fetchall(), example


def test_join_views_keep_every_row_and_use_the_party_of_the_time(simulated):
    simulated.execute("""
        UPDATE service SET party = 'Whig' WHERE session = '1' AND legislator_id = 'L0003';
        INSERT INTO legislator_ids VALUES
            ('L0003', 'govtrack', '400'), ('L0003', 'fec', 'H2'), ('L0003', 'fec', 'H1');
    """)
    simulated.fit_ideal_points("h", chamber="house", session="1")
    simulated.fit_ideal_points("moving", chamber="house", dynamic=True)
    simulated.fit_scaling("fish", method="wordfish", session="1")
    simulated.evaluate("e", method="ridge", session="1", n_folds=2)
    for view, table in {
        "legislator_scores": "ideal_points",
        "document_scores": "scaling_scores",
        "bill_votes": "votes",
        "prediction_outcomes": "heldout_predictions",
    }.items():
        assert len(simulated.sql(f"FROM {view}")) == len(simulated.sql(f"FROM {table}")) > 0
    assert simulated.sql("""
        SELECT party, chamber, govtrack_id, ids['fec'] FROM legislator_scores
        WHERE model = 'h' AND legislator_id = 'L0003'
    """).fetchall() == [("Whig", "house", "400", ["H1", "H2"])]
    whig = "SELECT DISTINCT session, legislator_id FROM bill_votes WHERE party = 'Whig'"
    assert simulated.sql(whig).fetchall() == [("1", "L0003")]
    outcomes = simulated.sql("SELECT avg(correct::INTEGER), avg(log_loss) FROM prediction_outcomes")
    stated = simulated.sql("SELECT accuracy, log_loss FROM evaluations WHERE NOT is_baseline")
    assert outcomes.fetchall()[0] == pytest.approx(stated.fetchall()[0])
