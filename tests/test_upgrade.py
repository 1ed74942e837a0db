"""Files of earlier formats, and files whose stored definitions are an earlier release's.

data/format_1.duckdb.gz is a simulated senate as 0.1.0 wrote it, with three models, an evaluation,
and that release's predictions in the table `predicted`.
"""

import gzip
import subprocess
import sys
import time
from pathlib import Path

import duckdb
import pandas as pd
import pytest
from commands import run

import legisdb
from legisdb import StoreError, UpgradeWarning

RENEWED = {"legisdb_format", "legisdb_function_notes", "legisdb_options"}


def unpacked(archive, folder):
    path = folder / archive.stem
    path.write_bytes(gzip.decompress(archive.read_bytes()))
    return path


@pytest.fixture
def old(tmp_path):
    return unpacked(Path(__file__).with_name("data") / "format_1.duckdb.gz", tmp_path)


def contents(db, like=None):
    """Each table's columns, with its number of rows and a sum of their hashes."""
    listed = db.sql("""
        SELECT table_name, schema_name, list(column_name ORDER BY column_index)
        FROM duckdb_columns() JOIN duckdb_tables() USING (schema_name, table_name, table_oid)
        GROUP BY ALL
    """).fetchall()
    found = {}
    for name, schema, columns in listed:
        if name not in RENEWED and (like is None or name in like):
            columns = like[name][0] if like else columns
            row = ", ".join(f'"{column}"' for column in columns)
            totals = db.sql(f"SELECT count(*), sum(hash({row})) FROM {schema}.{name}").fetchall()
            found[name] = columns, totals
    return found


def plainly(path, work=contents):
    with duckdb.connect(path) as plain:
        return work(plain)


def catalog(db):
    return db.sql("""
        SELECT schema_name, table_name, column_name, data_type, comment FROM duckdb_columns()
        WHERE NOT internal AND table_name NOT IN ('leaders', 'predicted')
            AND column_name NOT LIKE 'true%'
        UNION ALL
        SELECT schema_name, view_name, NULL, NULL, comment FROM duckdb_views() WHERE NOT internal
        UNION ALL
        SELECT schema_name, function_name, parameters::VARCHAR, NULL, comment
        FROM duckdb_functions()
        WHERE NOT internal
        UNION ALL
        SELECT kind, name, options, example, summary FROM legisdb_functions
        ORDER BY ALL
    """).fetchall()


@pytest.mark.parametrize("read_only", [False, True])
def test_format_1_opens_whole_and_answers(old, db, read_only):
    before, bytes_before = plainly(old), old.read_bytes()
    with legisdb.connect(old, read_only=read_only) as opened:
        assert contents(opened, before) == before
        assert catalog(opened) == catalog(db)
        gaps = opened.sql("""
            SELECT abs(new.p_yea - predicted.p_yea)
            FROM predict_text('ridge', (SELECT text FROM documents WHERE doc_id = 'b1-1')) AS new
            JOIN predicted USING (legislator_id)
        """).fetchall()
        assert [gap < 1e-6 for (gap,) in gaps] == [True] * 9
        stale = opened.sql("SELECT stale FROM describe_file() WHERE kind = 'model'").fetchall()
        assert stale == [(False,)] * 3
    assert (old.read_bytes() == bytes_before) == read_only


def test_an_upgraded_file_takes_imports_and_fits_and_stays_in_duckdb_1_4s_format(old):
    with legisdb.connect(old) as db:
        db.import_tables({"legislators": pd.DataFrame({"legislator_id": ["new"]})})
        assert db.fit_vote_model("m").select("method").fetchall() == [("forecast",)]
        db.drop_model("ridge")
        ((tags,),) = db.sql("SELECT tags FROM duckdb_databases() WHERE NOT internal").fetchall()
    assert tags["storage_version"].startswith("v1.4")
    before = old.read_bytes()
    legisdb.connect(old).close()
    assert old.read_bytes() == before


def test_a_read_only_old_file_refuses_writes_and_leaves_no_copy(old, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    with legisdb.connect(old, read_only=True) as db:
        with pytest.raises(StoreError, match="open read-only"):
            db.drop_model("ridge")
        with pytest.raises(duckdb.Error, match="read-only"):
            db.execute("DELETE FROM votes")
    assert list(scratch.iterdir()) == []


def test_what_is_the_users_keeps_its_rows_and_they_are_told_where(old):
    script = """
        CREATE OR REPLACE TABLE topics AS SELECT 'farms' AS label;
        CREATE INDEX by_label ON topics (label);
        CREATE TABLE own_topics AS SELECT 'taken' AS label;
        CREATE VIEW labels AS FROM topics;
        CREATE OR REPLACE VIEW majorities AS SELECT 'mine' AS party;
        CREATE OR REPLACE MACRO vote_loss(a, b) AS a + b;
        CREATE OR REPLACE TABLE sources AS SELECT 'a tip' AS lead;
        CREATE OR REPLACE TABLE votes AS FROM votes WHERE legislator_id IS NOT NULL;
        ALTER TABLE legisdb_format ADD COLUMN Definitions INTEGER;
        ALTER TABLE models ADD COLUMN Method_Version VARCHAR DEFAULT 'final';
        ALTER TABLE provenance ADD COLUMN checked BOOLEAN;
    """
    plainly(old, lambda plain: plain.execute(script))
    with pytest.warns(UpgradeWarning) as told, legisdb.connect(old) as db:
        assert db.sql("""
            SELECT
                (FROM own_own_topics), (FROM own_topics), (FROM own_majorities), (FROM sources),
                own_vote_loss(1, 2), (SELECT count(*) FROM votes), (SELECT count(*) FROM topics),
                (SELECT table_name FROM duckdb_indexes()),
                (SELECT DISTINCT own_method_version FROM models),
                (SELECT count(checked) FROM legisdb_internal.provenance)
        """).fetchall() == [
            ("farms", "taken", "mine", "a tip", 3, 270, 0, "own_own_topics", "final", 0)
        ]
    notices = "\n".join(str(warning.message) for warning in told)
    assert "your table topics is now own_own_topics" in notices
    assert "Change the name in labels too." in notices
    assert "your column models.Method_Version is now own_Method_Version" in notices


def test_the_shell_tells_of_a_new_name(old):
    plainly(old, lambda plain: plain.execute("CREATE OR REPLACE TABLE topics AS SELECT 7 AS n"))
    command = [sys.executable, "-m", "legisdb", "sql", old, "FROM own_topics", "--format", "csv"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout == "n\n7\n"
    assert done.stderr.startswith(f"Note: {old}: legisdb uses the name topics")
    assert "ridge" in run("info", old)


def test_stored_definitions_are_renewed_when_they_differ(simulated_path, db):
    script = """
        CREATE OR REPLACE VIEW majorities AS SELECT 'a fault' AS majority;
        COMMENT ON VIEW majorities IS 'As an earlier release stored it.';
        DELETE FROM legisdb_options;
        ALTER TABLE bills DROP COLUMN subject;
        UPDATE legisdb_format SET definitions = 'earlier';
    """
    plainly(simulated_path, lambda plain: plain.execute(script))
    with legisdb.connect(simulated_path) as renewed:
        assert catalog(renewed) == catalog(db)


def test_an_upgrade_that_fails_changes_nothing(old):
    script = """
        CREATE OR REPLACE TABLE topics (n INTEGER PRIMARY KEY);
        CREATE TABLE tags (n INTEGER REFERENCES topics (n));
    """
    plainly(old, lambda plain: plain.execute(script))
    before = plainly(old), plainly(old, catalog)
    with pytest.raises(StoreError, match=r"(?s)is as it was.*topics"):
        legisdb.connect(old)
    assert (plainly(old), plainly(old, catalog)) == before


KILLED = """
import sys, legisdb
legisdb.connect(sys.argv[2]).close()  # so that the kill lands in the upgrade, not in the imports
print(flush=True)
legisdb.connect(sys.argv[1]).close()
"""


@pytest.mark.slow
def test_a_file_killed_during_its_upgrade_is_whole_in_one_format(old, db):
    original, before = old.read_bytes(), plainly(old)
    whole = {1: plainly(old, catalog), 2: catalog(db)}

    def upgrade(kill_after):
        old.write_bytes(original)
        command = [sys.executable, "-c", KILLED, old, old.with_name("spare.duckdb")]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
            child.stdout.readline()
            started = time.perf_counter()
            try:
                child.wait(kill_after)
            except subprocess.TimeoutExpired:
                child.kill()
        seconds = time.perf_counter() - started
        with duckdb.connect(old) as plain:
            ((version,),) = plain.sql("SELECT version FROM legisdb_format").fetchall()
            assert (contents(plain, before), catalog(plain)) == (before, whole[version])
        return version, seconds

    version, seconds = upgrade(None)
    killed = [upgrade(seconds * step / 7)[0] for step in range(7)]
    assert (version, killed[0]) == (2, 1)


@pytest.mark.filterwarnings("ignore::legisdb.UpgradeWarning")
@pytest.mark.parametrize(("name", "read_only"), [("demo", False), ("export", True)])
def test_the_first_releases_files_give_its_predictions(shared, tmp_path, name, read_only):
    path = unpacked(shared / "format_1" / f"{name}.duckdb.gz", tmp_path)
    before = plainly(path)
    expected = pd.read_csv(shared / "format_1" / "predictions.csv")
    with legisdb.connect(path, read_only=read_only) as db:
        if "actions" in before and "own_actions" in contents(db):
            before["own_actions"] = before.pop("actions")
        assert contents(db, before) == before
        with pytest.raises(legisdb.InputError, match=r"CALL refit\('bills'\)"):
            db.predict_text("bills", "A bill to raise the minimum wage")
        for model, rows in expected.query("model != 'bills'").groupby("model"):
            found = db.predict_text(model, "A bill to raise the minimum wage", chamber="senate")
            assert dict(found.select("legislator_id, p_yea").fetchall()) == pytest.approx(
                dict(zip(rows.legislator_id, rows.p_yea, strict=True)), abs=1e-5
            )


@pytest.mark.filterwarnings("ignore::legisdb.UpgradeWarning")
def test_the_first_releases_models_are_not_stale_and_refit_mends_its_forecast(shared, tmp_path):
    with legisdb.connect(unpacked(shared / "format_1" / "demo.duckdb.gz", tmp_path)) as db:
        models = db.check_models().filter("kind <> 'evaluation'").df()
        assert set(models.stale) == {False}
        for name in dict.fromkeys(["bills", *models.drop_duplicates("kind").name]):
            assert list(db.refit(name).df().name) == [name]
        assert not db.check_models().df().stale.any()
        tally = db.predict_text_tally("bills", "Raise the minimum wage", chamber="house").df()
        assert tally.p_pass.item() > 0.9
        assert not len(db.sql("FROM legisdb_internal.forecast_nodes WHERE pool IS NULL"))


def test_format_1_gains_its_venues(old):
    script = "INSERT INTO rollcalls (rollcall_id, question) VALUES ('c', 'Reported favorably')"
    plainly(old, lambda plain: plain.execute(script))
    with legisdb.connect(old) as db:
        venues = db.sql("SELECT venue, count(*) FROM rollcalls GROUP BY ALL ORDER BY ALL")
        assert venues.fetchall() == [("committee", 1), ("floor", 30)]
