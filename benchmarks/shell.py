"""Times a plain query through `legisdb sql` against a bare script that runs it with DuckDB."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import legisdb
from legisdb.simulate import simulate

QUERY = "SELECT position, count(*) FROM votes GROUP BY ALL"
BARE = "import duckdb, sys; print(duckdb.connect(sys.argv[1], True).sql(sys.argv[2]).fetchall())"
RUNS = 11


def seconds(command: list[str]) -> float:
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started


with tempfile.TemporaryDirectory() as folder:
    path = str(Path(folder, "simulated.duckdb"))
    with legisdb.connect(path) as db:
        db.import_tables(simulate())
    script = Path(folder, "bare.py")
    script.write_text(BARE)
    shell = [str(Path(sys.executable).with_name("legisdb")), "sql"]
    commands = [[sys.executable, str(script), path, QUERY], [*shell, path, QUERY]]
    runs = [[seconds(command) for command in commands] for _ in range(RUNS)]

bare, ours = map(statistics.median, zip(*runs, strict=True))
print(f"Median of {RUNS}: DuckDB {bare:.3f} s, legisdb sql {ours:.3f} s, {ours / bare:.2f} times")
