"""Whatever stops a change, the file opens afterwards with all of it or none."""

import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from databases import count, tables

import legisdb
from legisdb import StoreError
from legisdb.simulate import simulate

pytestmark = [
    pytest.mark.skipif(os.name != "posix", reason="needs fork, and POSIX signals and limits"),
    pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning"),
]
FORK = multiprocessing.get_context("fork" if os.name == "posix" else None)

# It warms up on a copy, so that the signal lands in the fit and not in Python's start-up.
INTERRUPTED = """
import signal, sys, legisdb
path, spare = sys.argv[1:]
with legisdb.connect(spare) as db:
    db.fit_ideal_points("warm", chamber="senate", bootstrap=1)
signal.signal(signal.SIGINT, signal.default_int_handler)
with legisdb.connect(path) as db:
    print("ready", flush=True)
    {}
"""
CHANGES = {
    "import": "db.import_files(folder, legislature='other')",
    "fit": "db.sql(\"CALL fit_ideal_points('m', chamber := 'house', bootstrap := 100, "
    'replace := true)")',
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    for name, table in simulate(bills=150, seed=1).items():
        columns = [
            column
            for column in table.column_names
            if column not in ("legislature", "true_position")
        ]
        pq.write_table(table.select(columns), folder / f"{name}.parquet")
    return folder


@pytest.fixture
def original(simulated_path):
    with legisdb.connect(simulated_path) as db:
        db.fit_ideal_points("m", chamber="senate")
    return simulated_path


def sizes(path):
    with legisdb.connect(path) as db:
        return {table: count(db, table) for table in tables(db)}


def copy(original, name):
    return Path(shutil.copy(original, original.with_name(f"{name}.duckdb")))


def apply(change, path, folder):
    with legisdb.connect(path) as db:
        exec(CHANGES[change], {"db": db, "folder": folder})


@pytest.fixture(scope="module", params=CHANGES)
def change(request, simulated_original, folder, tmp_path_factory):
    """A change that has run once, so that forked children inherit its libraries and kernels."""
    apply(request.param, shutil.copy(simulated_original, tmp_path_factory.mktemp("warm")), folder)
    return request.param


def test_a_kill_at_any_moment_leaves_all_or_nothing(original, folder, change, capfd):
    def forked(name):
        path = copy(original, name)
        child = FORK.Process(target=apply, args=[change, path, folder])
        child.start()
        return path, child

    path, child = forked("whole")
    began = time.perf_counter()
    child.join(120)
    duration = time.perf_counter() - began
    child.kill()
    assert (child.exitcode, capfd.readouterr().err) == (0, "")
    nothing, everything = sizes(original), sizes(path)
    assert nothing != everything
    for moment in range(10):
        path, child = forked(f"killed{moment}")
        time.sleep(duration * moment / 10)
        child.kill()
        child.join()
        assert sizes(path) in (nothing, everything)


def limit_files(size):
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize("room", [100, 20_000])
def test_a_full_disk_is_reported_and_changes_nothing(original, folder, change, room):
    path = copy(original, "full")
    with FORK.Pool(1, limit_files, [room]) as child, pytest.raises(StoreError):
        child.apply_async(apply, [change, path, folder]).get(120)
    assert sizes(path) == sizes(original)


@pytest.mark.parametrize(
    "endless",
    [
        "db.sql(\"CALL fit_ideal_points('m', chamber := 'house', bootstrap := 100000, "
        'replace := true)")',
        "db.fit_ideal_points('m', chamber='house', bootstrap=100000, replace=True)",
    ],
)
def test_ctrl_c_ends_a_fit_and_changes_nothing(original, endless):
    path = copy(original, "interrupted")
    command = [sys.executable, "-c", INTERRUPTED.format(endless), path, copy(original, "spare")]
    child = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    assert child.stdout.readline() == "ready\n", child.communicate()[1]
    time.sleep(0.7)
    child.send_signal(signal.SIGINT)
    assert child.communicate(timeout=20)[1].strip().endswith("KeyboardInterrupt")
    assert sizes(path) == sizes(original)
