"""The examples print what they should, and DuckDB 1.4 reads our files."""

import json
import os
import re
import runpy
import subprocess

import nbformat
import pytest
from commands import ROOT, copy_demo, demo_folder, needed, slow_if
from nbclient import NotebookClient

import legisdb
from legisdb import sql

EXAMPLES = ROOT / "examples"
# The full studies take minutes. test_topics.py runs one row of one.
SCRIPTS = sorted(path.name for path in EXAMPLES.glob("*.py") if not path.stem.endswith("_study"))
SLOW = {"amicus_briefs.py", "bills_from_votes.py"}
# Patterns for what each must say, with tables' borders left out. Published figures are among them.
PRINTS = {
    "amicus_briefs.py": [
        r"0\.999\d 97 0 98",
        r"1 kept False False 0\.898 / 0\.837 0\.897 / 0\.836",
        r"1 list False False .* 0\.918 / 0\.869 0\.918 / 0\.86\n",
        "jim crow 26",
    ],
    "bills_from_votes.py": [r"discrimination 111 598 0\.6[5-9]", r"ideal_points 111 598 0\.6\d"],
    "british_manifestos.py": [
        r"LD1997 4\.97 0\.37 5\.00 .*\nLab1997 9\.19 0\.35 9\.17 .*\nCon1997 17\.16 0\.33 17\.18",
        r"5511 0\.826",
    ],
    "dail_1991.py": [
        r"(Opp .*\n)+Govt PD 1 .*\nGovt FF 22 -0\.272",
        r"0\.988 0\.884 0\.874",
        "Reynolds_FF_Min 10 economic 18",
    ],
    # The draft cuts taxes, which the simulated majority opposes.
    "forecast_a_draft.py": [
        r"house [45]\d\.\d+ \d+ \d+ 0\.[01]\d [\d.]+ 120",
        r"phrase tax relief -\d",
        r"(.* A simulated bill on tax relief \d+ \d+ Failed\n){3}",
        r"house first .*\nhouse other ",
    ],
    "join_outside_csv.py": [r"Correlation with NOMINATE: 0\.9"],
    "regress_with_draws.py": [r"D 5\d -0\.0\d+ 0\.0", r"R 49 -0\.1\d+ 0\.0"],
    "party_rebels.py": [r"Susan M\. Collins"],
    "plain_duckdb.py": [r"0\.41457"],
    "scale_speeches.py": ["Lenihan"],
}


def assert_says(name, printed):
    rows = (" ".join(line.replace("│", " ").split()) for line in printed.splitlines())
    text = "".join(f"{row}\n" for row in rows)
    assert [pattern for pattern in PRINTS[name] if not re.search(pattern, text)] == [], text


@pytest.fixture
def old_python():
    return needed(
        os.environ.get("LEGISDB_OLD_PYTHON"), "a Python with DuckDB 1.4, in LEGISDB_OLD_PYTHON"
    )


@pytest.mark.parametrize("name", [slow_if(name in SLOW, name) for name in SCRIPTS])
def test_a_script_says_what_it_should(name, request, tmp_path, monkeypatch, capfd):
    if "shared" in (EXAMPLES / name).read_text(encoding="utf-8"):
        request.getfixturevalue("shared")
    copy_demo(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", [name])
    runpy.run_path(str(EXAMPLES / name), run_name="__main__")
    assert_says(name, capfd.readouterr().out)


@pytest.mark.slow
def test_the_notebook_runs_and_shows_its_figures(tmp_path):
    notebook = nbformat.read(EXAMPLES / "first_look.ipynb", 4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 4


def test_duckdb_1_4_runs_the_plain_example(old_python):
    script = [old_python, "-I", EXAMPLES / "plain_duckdb.py", demo_folder() / "demo.duckdb"]
    printed = subprocess.run(script, capture_output=True, text=True, check=True).stdout
    assert printed.startswith("DuckDB 1.4")
    assert_says("plain_duckdb.py", printed)


READ_EVERYTHING = """
import json, sys, duckdb
db = duckdb.connect(sys.argv[1], read_only=True)
db.execute("SET enable_progress_bar = false;" + sys.stdin.read())
queries = db.sql('''
    SELECT 'FROM ' || table_schema || '.' || table_name FROM information_schema.tables
    UNION ALL SELECT example FROM legisdb_functions WHERE kind IN ('macro', 'step')
''').fetchall()
failures = {}
for (query,) in queries:
    try:
        db.execute(query).fetchall()
    except duckdb.Error as error:
        failures[query] = str(error).splitlines()[0]
print(json.dumps([len(queries), failures]))
"""


@pytest.mark.parametrize("exported", [False, True])
def test_duckdb_1_4_reads_every_table_view_and_macro(old_python, tmp_path, exported):
    path = copy_demo(tmp_path)
    with legisdb.connect(path) as db:
        db.evaluate("plain", method="yea", session="2")
        if exported:
            db.export_models(path := tmp_path / "small.duckdb", evaluations=["heldout", "plain"])
    tables = sql.query("examples/tables").partition("CALL")[0]
    done = subprocess.run(
        [old_python, "-I", "-c", READ_EVERYTHING, path],
        input=tables,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    n_queries, failures = json.loads(done.stdout)
    assert failures == {}
    assert n_queries > 100


def test_a_notebook_shows_progress():
    code = "import time, legisdb.progress as p\nfor _ in p.track(range(3), 'Fits'): time.sleep(0.6)"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    shown = "".join(output.text for output in NotebookClient(notebook).execute().cells[0].outputs)
    assert "2/3" in shown
    assert "Warning" not in shown
