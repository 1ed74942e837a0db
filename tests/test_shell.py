"""`legisdb sql`: its input, its formats, the files that it may write, and its prompt."""

import csv
import datetime
import io
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import duckdb
import openpyxl
import pexpect
import pyarrow.parquet as pq
import pytest
from commands import LEGISDB, refusal, run
from databases import built_once
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

import legisdb
from legisdb.sql import literal


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def sql(query, *options):
    return run("sql", built_once("empty", lambda db: None), query, *options)


def test_sql_comes_from_an_argument_a_file_or_standard_input(simulated_path):
    query = "SELECT count(*) AS n, 'é;' AS t FROM rollcalls; -- done"
    Path("q.sql").write_text(query, encoding="utf-8-sig")
    for arguments in ([query], ["-f", "q.sql"], ["q.sql"], [], ["-"]):
        assert run("sql", simulated_path, *arguments, stdin=query) == "  n  t\n---  --\n360  é;\n"


def test_a_script_fits_and_its_last_result_is_written(simulated_path):
    script = """
        CREATE TEMP TABLE some_votes AS FROM votes WHERE rollcall_id LIKE 'senate%-1';
        CALL fit_ideal_points('s', votes := 'some_votes');
        SELECT count(*) AS n FROM ideal_points;
        DROP TABLE some_votes;
    """
    assert run("sql", simulated_path, script, "--format", "csv") == "n\n20\n"


def test_a_syntax_error_stops_a_script_before_it_starts(simulated_path):
    assert "SELEC" in refusal("sql", simulated_path, "DELETE FROM votes; SELEC 1 2")
    assert run("sql", simulated_path, "SELECT count(*) FROM votes").split()[-1] == "10800"


def test_an_option_given_with_an_equals_sign_gets_a_hint():
    assert "named with :=" in refusal("sql", ":memory:", "CALL fit_ideal_points('s', dims = 2)")


def test_a_piped_table_is_whole_and_rounded():
    note = "word " * 400 + "end"
    lines = sql(
        f"SELECT pi() AS x, 0.00012345::DOUBLE AS small, '{note}' AS note, E'a\\n' || chr(27)"
    )
    assert lines.splitlines()[2].split("  ") == ["3.142", "0.000123", note, "a\\n\\x1b"]
    assert len(sql("FROM range(2500)").splitlines()) == 2502
    assert sql("SELECT unnest([pi(), 1e-9])").split()[-2:] == ["3.142", "1.0e-09"]
    assert sql("SELECT 1 AS a WHERE false") == "a\n-\n(no rows)\n"


def test_csv_marks_only_what_a_spreadsheet_would_run():
    query = """SELECT '=1+1' AS "=h", '@x' AS a, E'\\t-2+3' AS b, '-1.5' AS c,
        -2 AS d, '' AS e, NULL AS f"""
    assert sql(query, "--format", "csv") == "'=h,a,b,c,d,e,f\n'=1+1,'@x,'\t-2+3,-1.5,-2,\"\",\n"
    assert sql(query, "--format", "raw-csv") == '=h,a,b,c,d,e,f\n=1+1,@x,\t-2+3,-1.5,-2,"",\n'


@settings(max_examples=8)
@given(st.lists(st.text("=+-@' \t\n\",1aé", max_size=5), min_size=8, max_size=30))
def test_the_documented_rule_undoes_the_marks(texts):
    written = sql(f"SELECT unnest([{', '.join(map(literal, texts))}]) AS t", "--format", "csv")
    fields = [row[0] for row in csv.reader(io.StringIO(written))][1:]
    assert [f[1:] if re.match(r"'['\s]*[=+\-@]", f) else f for f in fields] == texts


def test_json_is_valid_and_keeps_types():
    query = "SELECT 1 AS a, 2 AS a, ['nan'::DOUBLE] AS n, 'NaN' AS t, DATE '2020-01-02' AS d"
    row = {"a": 1, "a_1": 2, "n": [None], "t": "NaN", "d": "2020-01-02"}
    assert json.loads(sql(query, "--format", "json")) == [row]
    assert json.loads(sql(query, "--format", "jsonl")) == row
    assert json.loads(sql("FROM range(0)", "--format", "json")) == []


def test_parquet_by_extension():
    sql("SELECT '=1+1' AS t, pi() AS x", "-o", "out.parquet")
    assert pq.read_table("out.parquet").to_pylist() == [{"t": "=1+1", "x": 3.141592653589793}]


@pytest.mark.filterwarnings("ignore:The default load_merged_cells:DeprecationWarning")
def test_a_workbook_keeps_text_as_text():
    texts = ["=1+1", "007", "#N/A", "page\x0cbreak", "_x0041_"]
    others = "1.5, DATE '2020-01-02', DATE '1789-03-04', 12345678901234567"
    sql(f"SELECT {', '.join(map(literal, texts))}, {others}", "-o", "out.xlsx")
    book = CalamineWorkbook.from_path("out.xlsx")
    row = book.get_sheet_by_index(0).to_python()[1]
    assert row == [*texts, 1.5, datetime.date(2020, 1, 2), "1789-03-04", "12345678901234567"]
    cells = openpyxl.load_workbook("out.xlsx").active[2][:5]
    assert [cell.data_type for cell in cells] == ["s"] * 5


@pytest.mark.parametrize(
    ("query", "name", "message"),
    [
        ("SELECT repeat('x', 40000) AS bill", "out.xlsx", "column bill, has 40,000 characters"),
        ("SELECT if(range < 300000, 1, error('late')) FROM range(400000)", "out.csv", "late"),
        ("SELECT 1", "out.docx", "--format"),
    ],
)
def test_a_failed_write_leaves_the_old_file(query, name, message):
    Path(name).write_text("old")
    assert message in refusal("sql", ":memory:", query, "-o", name)
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [(name, "old")]


def test_output_replaces_neither_a_database_nor_an_input(simulated_path):
    Path("link.csv").symlink_to(simulated_path)
    Path("in.csv").write_text("a\n1\n")
    Path("q.sql").write_text("SELECT 1")
    duckdb.connect("other.duckdb").close()
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for arguments in (
        ["SELECT 1", "-o", simulated_path],
        ["SELECT 1", "-o", f"{simulated_path}.wal"],
        ["SELECT 1", "-o", "link.csv"],
        ["SELECT 1", "-o", "other.duckdb"],
        ["FROM 'in.csv'", "-o", "in.csv"],
        ["FROM read_csv('i*.csv')", "-o", "./in.csv"],
        ["-f", "q.sql", "-o", "q.sql"],
        [f"COPY votes TO '{simulated_path}'"],
    ):
        assert "Name another" in refusal("sql", simulated_path, *arguments, "--format", "csv")
    assert "database" in refusal("fit", simulated_path, "yea", "--name", "y", "-o", simulated_path)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_folder_named_like_an_option_is_no_input(simulated_path):
    Path("house").mkdir()
    Path("house/breaks.csv").write_text("old")
    run("breaks", simulated_path, "--chamber", "house", "-o", "house/breaks.csv")
    assert Path("house/breaks.csv").read_text().startswith("legislator_id,")
    assert "is an input" in refusal("scale", "house", "-o", "house/breaks.csv")


@pytest.mark.parametrize(
    "line", ["refit {}", "fit {} --name m", "evaluate {}", "scale {} --name m --ref a=1"]
)
def test_a_mistyped_database_is_refused_and_not_made(line):
    assert "typo.duckdb does not exist" in refusal(*line.format("typo.duckdb").split())
    assert not list(Path().iterdir())


def test_a_command_that_brings_its_own_data_makes_the_database():
    Path("texts.csv").write_text("doc_id,text,score\nL,a a b,-1\nR,b c c,1\n")
    run("scale", "new.duckdb", "texts.csv", "--name", "m")
    assert run("sql", "new.duckdb", "SELECT method FROM models").split()[-1] == "wordscores"


def test_only_a_write_that_succeeds_makes_a_file():
    assert "does not exist" in refusal("sql", "typo.duckdb", "FROM votes")
    refusal("sql", "typo.duckdb", "CALL fit_ideal_points('s')")
    refusal("sql", "typo.duckdb", "SELEC 1 2")
    assert not list(Path().iterdir())
    run("sql", "new.duckdb", "CREATE TABLE t AS SELECT 7")
    assert run("sql", "new.duckdb", "FROM t").split()[-1] == "7"


@pytest.mark.parametrize(
    ("query", "writes"),
    [
        ("SELECT 'delete', 1 AS \"update\" -- insert", False),
        ("CREATE TEMP TABLE t AS FROM votes; SET threads = 1; SUMMARIZE t", False),
        ("PIVOT votes ON position USING count(*) GROUP BY legislator_id", False),
        ("COPY (FROM votes) TO 'v.csv'; COPY votes TO 'w.csv'", False),
        ("CALL describe_file()", False),
        ("CALL check_models()", True),
        ("WITH gone AS (DELETE FROM votes RETURNING *) SELECT count(*) FROM gone", True),
        ("COPY votes TO 'v.csv'; COPY votes FROM 'v.csv'", True),
        ("CREATE TABLE p AS PIVOT votes ON position", True),
    ],
)
def test_only_writes_need_the_lock(simulated_path, query, writes):
    with legisdb.connect(simulated_path, read_only=True):
        printed = (refusal if writes else run)("sql", simulated_path, query)
    assert ("already open" in printed) == writes
    if writes:
        assert "read-only" in refusal("sql", simulated_path, query, "--read-only")
        run("sql", simulated_path, query)


@pytest.mark.parametrize("format_", ["table", "csv", "json"])
def test_a_plain_query_imports_nothing_heavy(simulated_path, format_):
    command = [sys.executable, "-X", "importtime", LEGISDB, "sql", simulated_path, "FROM bills"]
    log = subprocess.run(
        [*command, "--format", format_], capture_output=True, text=True, check=True
    )
    imported = {line.split("|")[-1].strip() for line in log.stderr.splitlines()}
    assert "duckdb" in imported
    assert not imported & {"numba", "pandas", "numpy", "pyarrow", "matplotlib", "prompt_toolkit"}


def open_shell(path):
    variables = {"LEGISDB_HISTORY": "history", "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    shell = pexpect.spawn(
        LEGISDB,
        ["sql", str(path)],
        env=os.environ | variables,
        encoding="utf-8",
        timeout=60,
        dimensions=(40, 70),
        # Tests run as a background job would otherwise pass on its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    shell.expect("legisdb>")
    return shell


def type_in(shell, keys, expected):
    shell.send(keys)
    shell.expect(expected)
    shell.expect("legisdb>")


def test_the_interactive_shell(simulated_path):
    shell = open_shell(simulated_path)
    type_in(shell, "SELECT 6 * 7\rAS answer;\r", r" 42\r\n")
    legisdb.connect(simulated_path, read_only=True).close()  # it holds no write lock yet
    type_in(shell, "FROM nothing;\r", "Error: .*nothing")
    for keys, completed in [
        ("CALL fit_id\t", "eal_points"),
        ("('s', cham\t", "ber :="),
        ("'sen\t", "ate"),
    ]:
        shell.send(keys)
        shell.expect_exact(completed)
    type_in(shell, "');\r", r"method +static")
    type_in(shell, "SELECT repeat('ab ', 40) AS t;\r", r"ab\r\nab ")
    type_in(shell, ".help fit_ideal_points\r", "Drop members")
    type_in(shell, ".help votes\r", "The roll call")
    type_in(shell, ".info\r", "No model is known")
    shell.send("SELECT sum(hash(range)) FROM range(100000000000);\r")
    shell.expect([pexpect.TIMEOUT], timeout=1)
    type_in(shell, "\x03", "Interrupted")
    Path("q.sql").write_text("SELECT name, chamber FROM models")
    type_in(shell, ".once out.csv\r", r"\n")
    type_in(shell, ".read q.sql\r", r"\n")
    shell.sendeof()
    shell.expect(pexpect.EOF)
    assert shell.wait() == 0
    assert Path("out.csv").read_text() == "name,chamber\ns,senate\n"

    again = open_shell(simulated_path)
    again.send("\x12answer")
    again.expect("i-search.*AS ")
    again.close()
    assert Path("history").stat().st_mode & 0o077 == 0


def test_any_name_prints_into_a_pipe_of_any_encoding():
    done = subprocess.run(
        [LEGISDB, "sql", ":memory:", "SELECT 'Łukasz' AS name"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        check=True,
    )
    assert "Łukasz" in done.stdout.decode()
