"""Times every verb through SQL, Python and the shell, cold and warm, with peak memory.

Cold is a process's first call, libraries' loading included, and warm its second. In the shell
every call is a whole process. `--growth` then runs growth.py, and `--peers` each benchmark that
has a peer.
"""

import argparse
import json
import shutil
import sys
import tempfile
from pathlib import Path

import corpora
import growth
from cases import Case, cases, prepare
from timing import LEGISDB, apart, median_seconds, process

SIZES = ["senate", "congress", "introduced", "simulated10"]
PEERS = ["ideal_points", "vocabulary", "topics", "scaling", "importing", "search", "speeches"]
CHILD = """
import json, sys, time
started = time.perf_counter()
import legisdb
path, calls = sys.argv[1], json.loads(sys.argv[2])
held = []
for n, (method, args, options) in enumerate(calls):
    held.append(legisdb.connect(path.format(n)))
    getattr(held[-1], method)(*args, **options).to_arrow_table()
    print(time.perf_counter() - started)
    if "{}" in path:
        held.pop().close()
    started = time.perf_counter()
"""


def measure(path: Path, case: Case, way: str) -> str:
    verb, args, options, _ = case
    importing = case.makes_file
    if importing:
        path = Path(tempfile.mkdtemp(dir=path.parent)) / "new{}.duckdb"
    try:
        if way == "shell":
            command = ["import", path, *args] if importing else ["sql", path, case.as_sql()]
            run = process([LEGISDB, *command])
            return f"{run.seconds:.2f} ({run.gigabytes:.2f})"
        if way == "sql" and importing:
            return "-"
        call = ("sql", [case.as_sql()], {}) if way == "sql" else (verb, args, options)
        run = process([sys.executable, "-c", CHILD, path, json.dumps([call, call])])
        cold, warm = map(float, run.output.split())
        return f"{cold:.2f} / {warm:.2f} ({run.gigabytes:.2f})"
    finally:
        if importing:
            shutil.rmtree(path.parent)


def start_up(path: Path) -> None:
    query = "SELECT count(*) FROM legislators"
    script = f"import duckdb; print(duckdb.connect({str(path)!r}, True).sql({query!r}))"
    bare = median_seconds(lambda: process([sys.executable, "-c", script]), 9)
    ours = median_seconds(lambda: process([LEGISDB, "sql", path, query]), 9)
    print(f"A query from the shell takes {ours / bare:.2f} times a bare DuckDB script.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="*", choices=corpora.SIZES, default=SIZES)
    parser.add_argument("--ways", nargs="+", default=["sql", "python", "shell"])
    parser.add_argument(
        "--only", nargs="+", default=[""], help="cases whose label holds any of these"
    )
    parser.add_argument("--keep", type=Path, help="make the inputs in this folder, and reuse them")
    parser.add_argument("--growth", action="store_true")
    parser.add_argument("--peers", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for size in arguments.sizes:
            folder = (arguments.keep or Path(scratch)) / size
            session, chamber = apart(corpora.make, size, folder)
            path = Path(shutil.copy(folder / "imported.duckdb", Path(scratch, "work.duckdb")))
            every = cases(session, chamber, folder)
            todo = {
                label: case
                for label, case in every.items()
                if any(part in label for part in arguments.only)
                and ("+" in label) == (size in corpora.WITH_HISTORIES)
            }
            needed = sorted({case.after for case in todo.values() if case.after})
            apart(prepare, path, session, [every[label] for label in needed])
            print(f"\n{size}: seconds, cold / warm (peak GB)")
            print("| Case |", " | ".join(arguments.ways), "|")
            for label, case in todo.items():
                cells = (measure(path, case, way) for way in arguments.ways)
                print(f"| {label} |", " | ".join(cells), "|", flush=True)
            start_up(path)
        if arguments.growth:
            growth.report(arguments.keep or Path(scratch), arguments.only)
    for name in PEERS if arguments.peers else ():
        print(process([sys.executable, Path(__file__).with_name(f"{name}.py")]).output)


if __name__ == "__main__":
    main()
