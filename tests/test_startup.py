"""What is cached between processes, and what a command does not load."""

import os
import subprocess
import sys

import duckdb
import numpy as np
import pandas as pd
import pytest
from commands import LEGISDB

import legisdb
from legisdb import sql
from legisdb.cache import cached
from legisdb.kernels import ahead, bare, sparse

COMMAND = """
import atexit, sys
from legisdb.__main__ import run
atexit.register(lambda: print(*sys.modules))
run()
"""


def shell(*arguments):
    """Returns (what the command printed, the modules that it loaded)."""
    command = [sys.executable, "-c", COMMAND, *map(str, arguments)]
    *lines, modules = subprocess.check_output(command, text=True).splitlines()
    return lines, set(modules.split())


def test_a_fit_from_the_shell_is_pythons_without_the_heavy_libraries(simulated_path):
    with legisdb.connect(simulated_path) as db:
        db.fit_ideal_points("here", chamber="house")
    query = """
        CALL fit_ideal_points('there', chamber := 'house');
        SELECT DISTINCT count(*) AS n FROM ideal_points GROUP BY legislator_id, estimate, se
    """
    lines, modules = shell("sql", simulated_path, query, "--format", "csv")
    assert lines == ["n", "2"]
    assert "llvmlite" in modules and not {"numba", "pandas", "bs4"} & modules
    _, modules = shell("fit", simulated_path, "ideal_points", "--name", "m", "--chamber", "house")
    assert "llvmlite" in modules and not {"numba", "pandas", "bs4"} & modules


def test_the_shell_still_gets_pandas_after_a_verb(simulated_path, tmp_path):
    query = "CALL fit_ideal_points('m', chamber := 'house')"
    shell("sql", simulated_path, query, "-o", tmp_path / "m.dta")
    assert pd.read_stata(tmp_path / "m.dta").name.tolist() == ["m"]


@pytest.mark.parametrize("damage", [lambda b: b[:-1], lambda b: b[:-1] + b"?", lambda b: b""])
def test_a_damaged_cache_is_made_again(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    assert cached("x", "key", lambda: b"first") == cached("x", "key", lambda: b"no") == b"first"
    (file,) = tmp_path.rglob("x-*")
    file.write_bytes(damage(file.read_bytes()))
    assert cached("x", "key", lambda: b"second") == b"second"
    assert cached("x", "other key", lambda: b"third") == b"third"


@pytest.mark.skipif(os.name != "posix" or os.geteuid(), reason="only root can give a file away")
def test_another_users_file_in_a_shared_cache_is_not_used(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    cached("x", "key", lambda: b"theirs")
    (file,) = tmp_path.rglob("x-*")
    os.chown(file, 54321, -1)
    assert cached("x", "key", lambda: b"ours") == b"ours"


def test_a_file_is_made_where_no_cache_can_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "file" / "cache"))
    with legisdb.connect(tmp_path / "new.duckdb") as db:
        assert db.sql("SELECT count(*) FROM votes").fetchall() == [(0,)]


def test_files_made_from_one_cached_copy_are_apart(tmp_path):
    with legisdb.connect(tmp_path / "a.duckdb") as a:
        a.execute("INSERT INTO legislators (legislator_id) VALUES ('x')")
    with legisdb.connect(tmp_path / "b.duckdb") as b:
        b.execute(f"ATTACH {sql.literal(os.fspath(tmp_path / 'a.duckdb'))} (READ_ONLY)")
        counts = "SELECT (SELECT count(*) FROM a.legislators), count(*) FROM legislators"
        assert b.sql(counts).fetchall() == [(1, 0)]


def test_a_bare_kernel_takes_any_strides_and_types():
    rng = np.random.default_rng(0)
    wide, values = rng.normal(size=(3, 4)), np.int8([1, -1, 2])
    for pair, cells in ((wide[::-1, ::2], values), (wide[:, :2].copy(), values / 2)):
        out = np.empty((2, 2))
        sparse.times(0, np.int32(2), (np.int32([0, 2, 3]), np.int32([0, 2, 1]), cells), pair, out)
        assert out == pytest.approx([[cells[0], 0, cells[1]], [0, cells[2], 0]] @ pair)


def test_a_kernel_that_needs_numbas_runtime_cannot_be_bare():
    @bare
    def prints(x: int) -> None:
        print(x)

    with pytest.raises(TypeError, match="cannot be bare"):
        prints(1)


def test_the_kernels_compiled_ahead_are_those_that_a_forecast_uses(simulated):
    simulated.fit_vote_model("m", session="1")
    assert [k.name for k, signature in ahead.FORECAST if signature not in k.loaded] == []


def test_the_tables_read_from_the_schemas_text_are_those_that_duckdb_makes():
    with duckdb.connect() as blank:
        made = blank.execute(sql.stored("schema")).execute("""
            SELECT table_name, column_name, data_type FROM duckdb_columns()
            WHERE NOT internal ORDER BY table_oid, column_index
        """)
        read = [(table, *column) for table, own in sql.tables().items() for column in own.items()]
        assert read == made.fetchall()


@pytest.mark.parametrize(
    "argument", ["votes := 'few'", "\"VOTES\" => 'few'", "NULL, NULL, NULL, 'few'"]
)
def test_a_call_reads_its_table_however_it_is_passed(simulated, argument):
    simulated.execute("CREATE TEMP TABLE few AS FROM votes WHERE rollcall_id LIKE 'senate%-1'")
    simulated.sql("CALL fit_ideal_points('plain', session := '1', chamber := 'senate')")
    simulated.sql(f"/* é */ CALL fit_ideal_points('given', {argument})")
    assert simulated.sql("SELECT count(*) FROM models GROUP BY n_votes").fetchall() == [(2,)]


def test_the_program_reads_a_stata_files_missing_values(tmp_path):
    bills = {"bill_id": ["a", "b"], "introduced": pd.to_datetime(["2020-01-02", None])}
    frame = pd.DataFrame(bills | {"cost": [1.5, None]})
    frame.to_stata(tmp_path / "bills.dta", write_index=False, convert_dates={"introduced": "td"})
    subprocess.run([LEGISDB, "import", tmp_path / "b.duckdb", tmp_path / "bills.dta"], check=True)
    with legisdb.connect(tmp_path / "b.duckdb", read_only=True) as db:
        found = db.sql("SELECT introduced::VARCHAR, cost::DOUBLE FROM bills ORDER BY bill_id")
        assert found.fetchall() == [("2020-01-02", 1.5), (None, None)]


def test_kernels_run_where_no_cache_can_be_written(simulated_path, tmp_path):
    # Permissions do not bind root, so Numba is told of one cache folder, which cannot be made.
    (tmp_path / "file").touch()
    nowhere = {
        "NUMBA_CACHE_DIR": str(tmp_path / "file" / "cache"),
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
    }
    query = "CALL build_vocabulary('v', preset := 'all')"
    command = [sys.executable, "-m", "legisdb", "sql", simulated_path, query]
    run = subprocess.run(command, capture_output=True, text=True, env=os.environ | nowhere)
    assert (run.returncode, run.stderr.count("compiling kernels")) == (0, 1), run.stderr
