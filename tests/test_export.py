import shutil

import pytest
from commands import refusal, run
from databases import count

import legisdb
from legisdb.api.verb import VERBS
from legisdb.simulate import simulate

METHODS = VERBS["fit_vote_model"].parameters["method"].choices
DRAFT = "To raise the minimum wage, and give each worker overtime."


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    """Every method on session 2, in which L0003 leaves early with no date stated."""
    path = tmp_path_factory.mktemp("full") / "full.duckdb"
    with legisdb.connect(path) as db:
        db.import_tables(simulate(chambers={"house": 30, "senate": 15}, bills=60, words=60))
        db.execute("""
            DELETE FROM votes WHERE legislator_id = 'L0003'
                AND rollcall_id IN (SELECT rollcall_id FROM rollcalls WHERE date > '2024-01-01');
            CREATE TABLE private AS SELECT 'secret' AS note;
        """)
        for method in METHODS:
            db.fit_vote_model(
                method, method=method, session="2", topics=4 if method == "iptm" else None
            )
        db.fit_ideal_points("each", session="1", per="chamber")
        db.fit_scaling("fish", method="wordfish", session="1")
        db.evaluate("e", method="yea", session="2")
    return path


@pytest.mark.parametrize("method", METHODS)
def test_an_export_predicts_a_draft_as_the_full_file_does(full, tmp_path, method):
    run("export", full, tmp_path / "small.duckdb", "--models", method)
    with (
        legisdb.connect(full, read_only=True) as db,
        legisdb.connect(tmp_path / "small.duckdb", read_only=True) as small,
    ):
        for date, is_serving in ((None, False), ("2023-06-01", True)):
            draft = {"date": date, "sponsor": "L0001"}
            rows = small.predict_text(method, DRAFT, **draft).fetchall()
            assert rows == db.predict_text(method, DRAFT, **draft).fetchall()
            assert ("L0003" in [row[0] for row in rows]) == is_serving
        if method == "forecast":
            for verb in ("predict_text_tally", "explain_text", "similar_bills"):
                backers = [{}] if verb == "similar_bills" else [{}, {"sponsor": "L0001"}]
                for backer in backers:
                    expected = getattr(db, verb)(method, DRAFT, **backer).fetchall()
                    assert getattr(small, verb)(method, DRAFT, **backer).fetchall() == expected
        assert small.sql("SELECT name FROM models").fetchall() == [(method,)]


@pytest.mark.parametrize("unlabelled", [False, True])
def test_seats_that_only_the_votes_knew_survive(db, tmp_path, unlabelled):
    tables = simulate(chambers={"house": 30}, bills=60, words=60, sessions=1)
    del tables["service"]
    if unlabelled:
        tables["rollcalls"] = tables["rollcalls"].drop_columns(["session", "chamber"])
    db.import_tables(tables)
    db.fit_vote_model("m")
    db.export_models(tmp_path / "small.duckdb")
    with legisdb.connect(tmp_path / "small.duckdb") as small:
        rows = small.predict_text("m", DRAFT, sponsor="L0001").fetchall()
    assert len(rows) == 30
    assert rows == db.predict_text("m", DRAFT, sponsor="L0001").fetchall()


def test_by_default_no_votes_texts_or_private_data_go_along(full, tmp_path):
    run("export", full, tmp_path / "small.duckdb", "--models", "each", "fish")
    with legisdb.connect(tmp_path / "small.duckdb") as small, legisdb.connect(full) as db:
        for empty in (
            "votes",
            "documents WHERE text IS NOT NULL",
            "heldout_predictions",
            "legisdb_internal.sources",
        ):
            assert count(small, empty) == 0 < count(db, empty)
        assert count(small, "duckdb_tables() WHERE table_name = 'private'") == 0
        assert "true_position" not in small.sql("FROM legislators").columns
        assert small.sql("SELECT DISTINCT session FROM rollcalls").fetchall() == [("1",)]
        scores = "FROM legislator_scores WHERE model LIKE 'each%' ORDER BY ALL"
        assert small.sql(scores).fetchall() == db.sql(scores).fetchall()
        texts = db.sql("FROM documents LIMIT 3").df()
        assert (
            small.score_texts("fish", texts).fetchall() == db.score_texts("fish", texts).fetchall()
        )
    shown = run("info", tmp_path / "small.duckdb")
    assert "without votes, without texts" in shown
    assert "STALE" not in shown


def test_votes_texts_and_evaluations_go_when_asked(full, tmp_path):
    out = tmp_path / "small.duckdb"
    extras = "--with-votes", "--with-texts", "--evaluations", "e"
    run("export", full, out, "--models", "ridge", *extras)
    with legisdb.connect(out) as small, legisdb.connect(full) as db:
        assert count(small, "votes") == count(db, "bill_votes WHERE session = '2'")
        assert count(small, "heldout_predictions") == count(db, "heldout_predictions")
        assert small.check_models().select("name, stale").fetchall() == [
            ("ridge", False),
            ("e", False),
        ]


def test_a_stale_model_stays_marked(full, tmp_path):
    with legisdb.connect(shutil.copy(full, tmp_path)) as db:
        db.execute("DELETE FROM votes WHERE rollcall_id = 'house3-2'")
        ((*_, note),) = db.export_models(tmp_path / "small.duckdb", models=["yea"]).fetchall()
    assert note.endswith("changed: yea")
    assert "[STALE]" in run("info", tmp_path / "small.duckdb")


def test_refusals_write_nothing(full, tmp_path):
    out, before = tmp_path / "small.duckdb", full.read_bytes()
    assert "Did you mean 'ridge'" in refusal("export", full, out, "--models", "rigde")
    assert "is an input" in refusal("export", full, full, "--replace")
    assert not list(tmp_path.iterdir())
    out.write_text("mine")
    assert "--replace" in refusal("export", full, out)
    assert (out.read_text(), full.read_bytes()) == ("mine", before)
    assert "with yea." in run("export", full, out, "--models", "yea", "--replace")


@pytest.mark.slow
def test_one_congress_is_under_20_megabytes(congress, tmp_path):
    congress.fit_vote_model("exported", session="111")
    congress.export_models(tmp_path / "small.duckdb", models=["exported"])
    expected = congress.predict_text("exported", DRAFT).fetchall()
    assert (tmp_path / "small.duckdb").stat().st_size < 20e6
    with legisdb.connect(tmp_path / "small.duckdb") as small:
        assert small.predict_text("exported", DRAFT).fetchall() == expected


def test_a_roll_call_is_not_forecast_without_its_text(full, tmp_path):
    run("export", full, tmp_path / "small.duckdb", "--models", "ridge")
    query = "FROM predict_votes('ridge', 'rollcalls')"
    assert "--with-texts" in refusal("sql", tmp_path / "small.duckdb", query)
