"""The file, and the catalog of its models."""

import json
import subprocess
import sys

import duckdb
import pandas as pd
import pytest

import legisdb
from legisdb import InputError, StoreError


def test_every_table_column_and_view_has_a_comment(db):
    uncommented = db.sql("""
        SELECT table_name FROM duckdb_tables() WHERE comment IS NULL AND NOT temporary
        UNION ALL SELECT view_name FROM duckdb_views() WHERE comment IS NULL AND NOT internal
        UNION ALL SELECT table_name || '.' || column_name FROM duckdb_columns()
        WHERE comment IS NULL AND table_name IN (SELECT table_name FROM duckdb_tables())
    """)
    assert uncommented.fetchall() == []


def test_storage_stays_pinned_after_later_writes(simulated_path):
    with legisdb.connect(simulated_path) as db:
        db.fit_ideal_points("m", chamber="senate")
    with duckdb.connect(simulated_path, read_only=True) as plain:
        (tags,) = plain.execute("SELECT tags FROM duckdb_databases() WHERE NOT internal").fetchone()
    assert tags["storage_version"].startswith("v1.4")


def test_a_newer_file_is_refused_untouched(simulated_path):
    with duckdb.connect(simulated_path) as plain:
        plain.execute("UPDATE legisdb_format SET version = 99")
    before = simulated_path.read_bytes()
    with pytest.raises(StoreError, match=r"format version 99.*Upgrade legisdb"):
        legisdb.connect(simulated_path)
    assert simulated_path.read_bytes() == before


def test_other_files_are_refused_untouched(tmp_path):
    theirs, text = tmp_path / "theirs.duckdb", tmp_path / "notes.txt"
    duckdb.connect(theirs).execute("CREATE TABLE mine (a INTEGER)").close()
    text.write_text("not a database " * 2000)
    for path in (theirs, text):
        before = path.read_bytes()
        with pytest.raises(StoreError, match=path.name):
            legisdb.connect(path)
        assert path.read_bytes() == before


def test_reading_makes_no_file(tmp_path):
    with pytest.raises(StoreError, match="does not exist"):
        legisdb.connect(tmp_path / "typo.duckdb", read_only=True)
    assert list(tmp_path.iterdir()) == []


def test_a_locked_file_says_what_to_do(simulated, simulated_path):
    command = [sys.executable, "-m", "legisdb", "sql", simulated_path, "SELECT 1"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 1
    assert "is locked by another process" in run.stderr
    assert "Traceback" not in run.stderr


def test_a_name_is_replaced_only_when_asked(simulated):
    simulated.fit_ideal_points("m", chamber="senate")
    with pytest.raises(InputError, match="replace := true"):
        simulated.sql("CALL fit_ideal_points('m', chamber := 'house')")
    simulated.sql("CALL fit_ideal_points('m', chamber := 'house', replace := true)")
    ((chamber, options),) = simulated.sql("SELECT chamber, options FROM models").fetchall()
    assert (chamber, json.loads(options)["dims"]) == ("house", 1)


def test_drop_model_empties_our_tables_and_not_the_users(simulated):
    simulated.fit_vote_model("m", method="ridge", session="1")
    simulated.execute("CREATE TABLE cars AS SELECT 'm' AS model")
    simulated.sql("CALL drop_model('m')")
    tables = simulated.sql("""
        SELECT schema_name || '.' || table_name
        FROM duckdb_columns() JOIN duckdb_tables() USING (schema_name, table_name)
        WHERE column_name = 'model'
    """).fetchall()
    assert [name for (name,) in tables if len(simulated.sql(f"FROM {name}"))] == ["main.cars"]
    assert simulated.sql("FROM models").fetchall() == []


def test_only_models_whose_input_changed_go_stale(simulated):
    simulated.fit_ideal_points("senate", chamber="senate")
    simulated.fit_ideal_points("house", chamber="house")
    simulated.fit_vote_model("text", method="ridge", session="1")
    simulated.fit_vote_model("later", method="ridge", session="2", chamber="house")
    vote = simulated.sql("""
        SELECT rollcall_id, legislator_id, 'nay' AS position FROM votes
        WHERE rollcall_id = 'senate1-2' AND position = 'yea' ORDER BY ALL LIMIT 1
    """).df()
    text = pd.DataFrame({"doc_id": ["b1-1"], "text": ["A corrected text"]})
    simulated.import_tables({"votes": vote, "documents": text}, update=True)
    stale = simulated.sql("SELECT name, stale FROM models ORDER BY name").fetchall()
    assert stale == [("house", False), ("later", False), ("senate", True), ("text", True)]


def test_names_with_quotes_and_semicolons_stay_names(simulated):
    name = "it's\"; DROP TABLE votes; --"
    simulated.execute(
        """CREATE TEMP VIEW "it's""; DROP TABLE votes; --" AS
        SELECT *, 1 AS "a"";b" FROM votes WHERE rollcall_id LIKE 'senate%'"""
    )
    simulated.execute("CALL fit_ideal_points(?, votes := ?)", [name, name])
    simulated.fit_ideal_points(name, votes=name, replace=True)
    assert simulated.sql("SELECT name, chamber FROM models").fetchall() == [(name, "senate")]
    simulated.drop_model(name)
    assert len(simulated.sql("FROM votes")) == 2 * 90 * 60


def test_a_session_that_two_legislatures_share_needs_the_legislature(simulated):
    other = {"rollcalls": pd.DataFrame({"rollcall_id": ["r"], "session": ["1"]})}
    simulated.import_tables(other, legislature="other")
    with pytest.raises(InputError, match=r"more than one legislature \(other, simulated\)"):
        simulated.fit_ideal_points("m", session="1", chamber="house")
    simulated.sql(
        "CALL fit_ideal_points('m', legislature := 'simulated', session := 1, chamber := 'House')"
    )
    assert simulated.sql("SELECT n_legislators FROM models").fetchall() == [(40,)]
    with pytest.raises(InputError, match=r"no session '7'.*It has: 1, 2"):
        simulated.fit_ideal_points("n", session="7")


def test_queries_see_the_callers_data_frames(db):
    donations = pd.DataFrame({"total": [1, 2]})
    assert db.sql("SELECT sum(total) FROM donations").fetchall() == [(donations.total.sum(),)]
