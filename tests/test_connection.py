"""Verbs among a user's own statements: transactions, attached files, frames, threads and forks."""

import multiprocessing
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pandas as pd
import pytest

import legisdb
from legisdb import InputError, StoreError

FIT = "fit_ideal_points('m', chamber := 'senate')"


def models(db):
    return db.sql("SELECT name FROM models").fetchall()


@pytest.mark.parametrize(
    "query",
    [
        "SELECT 1 AS evaluate",
        'SELECT 1 AS "fit_ideal_points(" -- evaluate()',
        "SELECT length($$evaluate('e')$$) - 12",
        "WITH evaluate(n) AS (SELECT 1) FROM evaluate",
    ],
)
def test_a_verbs_name_is_not_a_call_of_it(db, query):
    assert db.sql(f"BEGIN; {query}").fetchall() == [(1,)]


@pytest.mark.parametrize(
    "query",
    [
        "FROM mine()",
        "FROM over_mine",
        f"""SELECT 1 AS "it's", name FROM {FIT}""",
        f"FROM query('FROM {FIT.replace(chr(39), 2 * chr(39))}')",
        "EXECUTE prepared",
    ],
)
@pytest.mark.parametrize("method", ["sql", "execute"])
def test_no_disguise_gets_a_fit_into_a_transaction(simulated, query, method):
    simulated.execute(f"""
        CREATE MACRO mine() AS TABLE FROM {FIT};
        CREATE VIEW over_mine AS FROM mine();
        PREPARE prepared AS FROM mine();
        BEGIN
    """)
    with pytest.raises(StoreError, match="COMMIT or ROLLBACK first"):
        getattr(simulated, method)(query).fetchall()
    simulated.execute("ROLLBACK")
    assert models(simulated) == []


def test_a_refusal_leaves_the_transaction_open(simulated):
    simulated.execute("BEGIN; CREATE TABLE mine AS SELECT 7 AS n")
    with pytest.raises(StoreError):
        simulated.execute(f"CALL {FIT}")
    assert simulated.sql("COMMIT; FROM mine").fetchall() == [(7,)]


def test_a_stored_macro_runs_its_verb_once_in_a_later_session(simulated_path):
    with legisdb.connect(simulated_path) as db:
        db.execute(f"CREATE MACRO mine() AS TABLE FROM {FIT}")
    with legisdb.connect(simulated_path) as db:
        result = db.sql("SELECT n_legislators FROM mine()")
        assert result.fetchall() == result.fetchall() == [(25,)]


@pytest.mark.parametrize(
    "change",
    [
        "DELETE FROM votes",
        'UPDATE main."Rollcalls" SET chamber = NULL',
        "TRUNCATE votes",
        "INSERT INTO votes FROM votes",
        "WITH few AS (FROM rollcalls LIMIT 9) DELETE FROM votes USING few",
        "CREATE OR REPLACE TABLE votes AS FROM votes LIMIT 9",
    ],
)
def test_a_verb_does_not_read_around_uncommitted_changes(simulated, change):
    call = "FROM choose_dims(chamber := 'senate', max_dims := 1)"
    with pytest.raises(StoreError, match=r"changes to (votes|rollcalls)"):
        simulated.sql(f"BEGIN; {change}; {call}")
    with pytest.raises(StoreError, match="has not committed"):
        simulated.choose_dims(chamber="senate")
    assert len(simulated.sql(f"ROLLBACK; BEGIN; {call}")) == 1


def test_an_attached_file_is_never_mistaken_for_ours(simulated, simulated_path, tmp_path):
    legisdb.connect(other := tmp_path / "other.duckdb").close()
    simulated.execute(f"ATTACH '{other}' AS o")
    for name in ("o.seats_in", '"O".main.seats_in'):
        with pytest.raises(StoreError, match="Run USE o first"):
            simulated.sql(f"FROM {name}(NULL, NULL, NULL)")
    assert len(simulated.sql("FROM main.seats_in(NULL, NULL, NULL)")) == 120
    assert len(simulated.sql("USE o; FROM o.seats_in(NULL, NULL, NULL)")) == 0
    with pytest.raises(StoreError, match="but o is in use"):
        simulated.sql(f"CALL {FIT}")
    with pytest.raises(StoreError, match="but o is in use"):
        simulated.fit_ideal_points("m")
    simulated.execute(f"USE {simulated_path.stem}; CALL {FIT}")
    assert models(simulated) == [("m",)]


@pytest.mark.parametrize("name", ["query", "params", "last", "run", "current", "self", "text"])
def test_a_data_frame_can_have_any_name(simulated, name):
    frame = simulated.sql("FROM votes WHERE rollcall_id LIKE 'senate%'").df()
    code = f"""
counts = [
    db.sql('SELECT count(*) FROM "{name}"').fetchall()[0],
    db.execute('SELECT 1; SELECT count(*) FROM "{name}"').fetchall()[0],
]
db.sql("CALL fit_ideal_points('a', votes := '{name}')")
db.fit_ideal_points('b', votes='{name}')
"""
    exec(code, variables := {"db": simulated, name: frame})
    assert variables["counts"] == [(len(frame),)] * 2
    assert simulated.sql("SELECT n_legislators FROM models").fetchall() == [(25,), (25,)]


def test_sql_reads_a_file_as_python_does(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text("doc_id,text\n1.1,a b\n1.10,a a a b\n2,b c c c\n")
    (tmp_path / "r.csv").write_text("My references\n\ndoc_id;score\n1.10;-1\n2;1\n")
    in_sql = db.sql("FROM scale_texts(documents := 't.csv', refs := 'r.csv')")
    assert in_sql.fetchall() == db.scale_texts(documents="t.csv", refs="r.csv").fetchall()
    scores = dict(in_sql.select("doc_id, ref_score").fetchall())
    assert scores == {"1.1": None, "1.10": -1, "2": 1}
    with pytest.raises(InputError, match=r"typo\.csv"):
        db.sql("FROM scale_texts(documents := 'typo.csv', refs := 'r.csv')")


def test_statements_that_duckdb_expands_still_run(simulated):
    pivot = "PIVOT (SELECT chamber FROM rollcalls) ON chamber"
    assert simulated.sql(pivot).fetchall() == [(180, 180)]
    assert simulated.sql(f"SELECT 1; {pivot}").columns == ["house", "senate"]
    assert simulated.execute("PRAGMA table_info('votes')").fetchall()[0][1] == "rollcall_id"
    assert simulated.sql("-- nothing") is None


def test_a_table_of_the_users_can_take_a_private_name(simulated, tmp_path):
    simulated.execute("CREATE OR REPLACE TABLE sources AS SELECT 'a tip' AS lead")
    simulated.import_tables({"legislators": pd.DataFrame({"legislator_id": ["new"]})})
    simulated.execute(f"CALL {FIT}")
    simulated.export_models(tmp_path / "small.duckdb")
    assert simulated.sql("FROM sources").fetchall() == [("a tip",)]
    simulated.execute("CREATE TABLE provenance AS FROM votes WHERE rollcall_id LIKE 'senate%'")
    simulated.fit_ideal_points("own", votes="provenance")
    assert simulated.check_models().select("stale").fetchall() == [(False,), (False,)]


def test_a_replaced_table_is_named_with_a_mend_that_works(simulated_path, tmp_path):
    with legisdb.connect(simulated_path) as db:
        db.execute(f"CALL {FIT}; CREATE OR REPLACE TABLE topics AS SELECT 'farms' AS label")
    with legisdb.connect(simulated_path) as db:
        with pytest.raises(StoreError, match="ALTER TABLE topics RENAME TO own_topics"):
            db.export_models(tmp_path / "small.duckdb")
        db.execute("ALTER TABLE topics RENAME TO own_topics")
    with legisdb.connect(simulated_path) as db:
        db.export_models(tmp_path / "small.duckdb")
        assert db.sql("FROM own_topics").fetchall() == [("farms",)]


def count_votes(path, answers):
    try:
        with legisdb.connect(path) as db:
            answers.put(len(db.sql("FROM votes")))
    except StoreError as error:
        answers.put(str(error))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_cannot_write_its_parents_open_file(simulated_path, tmp_path):
    context = multiprocessing.get_context("fork")
    copy, answers = shutil.copy(simulated_path, tmp_path / "copy.duckdb"), context.Queue()
    with legisdb.connect(simulated_path):
        found = []
        for path in (simulated_path, copy):
            context.Process(target=count_votes, args=(path, answers), daemon=True).start()
            found.append(answers.get(timeout=120))
    assert "was open for writing when this process was forked" in found[0]
    assert found[1] == 2 * 90 * 60


def test_a_missing_data_frame_is_a_missing_table(db):
    with pytest.raises(duckdb.CatalogException, match="Table with name query does not exist"):
        db.sql('FROM "query"')


def test_a_fit_inside_a_transaction_is_refused(simulated):
    with pytest.raises(StoreError, match="COMMIT or ROLLBACK first"):
        simulated.execute("BEGIN; CALL fit_ideal_points('m', chamber := 'house')")
    with pytest.raises(StoreError, match="COMMIT or ROLLBACK first"):
        simulated.fit_ideal_points("m", chamber="house")
    simulated.execute("ROLLBACK; CALL fit_ideal_points('m', chamber := 'house')")
    assert simulated.sql("SELECT name FROM models").fetchall() == [("m",)]


def test_reading_verbs_work_inside_a_transaction(simulated):
    simulated.fit_vote_model("m", method="ridge", session="1")
    for _ in range(2):
        simulated.execute(
            "BEGIN; CREATE TABLE few AS FROM rollcalls WHERE rollcall_id = 'senate1-1'"
        )
        assert len(simulated.sql("FROM predict_votes('m', 'few')")) == 20
        simulated.execute("ROLLBACK")


def test_a_read_only_file_predicts_and_refuses_to_fit(simulated_path):
    with legisdb.connect(simulated_path) as db:
        db.fit_vote_model("m", method="ridge", session="1")
    with legisdb.connect(simulated_path, read_only=True) as db:
        assert len(db.sql("FROM predict_text('m', 'tax relief', chamber := 'senate')")) == 20
        with pytest.raises(StoreError, match="open read-only"):
            db.sql("CALL fit_ideal_points('n', chamber := 'house')")


@pytest.mark.parametrize("own_cursor", [True, False])
def test_fits_from_several_threads(simulated, own_cursor):
    def fit(i):
        db = simulated.cursor() if own_cursor else simulated
        try:
            if i % 2:
                db.fit_ideal_points(f"m{i % 6}", chamber="house")
            else:
                db.sql(f"CALL fit_ideal_points('m{i % 6}', chamber := 'house')")
        except InputError:
            return None
        return f"m{i % 6}"

    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(fit, range(12), timeout=120))
    assert sorted(filter(None, results)) == [f"m{i}" for i in range(6)]
    copies = "SELECT DISTINCT count(*) FROM ideal_points GROUP BY legislator_id, estimate"
    assert simulated.sql(copies).fetchall() == [(6,)]
