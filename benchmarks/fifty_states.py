"""Fifty simulated states in one file: the whole of it, and one state's work first and last.

Each step is a process of its own. Its time runs from opening the file to closing it, after the
same work on a tiny file has loaded the libraries and kernels.
"""

import argparse
import json
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import states
from timing import process, seconds

import legisdb

PER = ["session", "chamber"]
QUERY = f'"{states.word(3)} {states.word(40)}" {states.word(1001)} {states.word(30_000)}'
Step = Callable[[legisdb.Database, Path, str], object]


def import_all(db: legisdb.Database, folder: Path, but: str) -> None:
    """Also tells the mean time of each ten, since a merge of row groups falls on few imports."""
    took = []
    for state in sorted(path for path in folder.iterdir() if path.is_dir() and path.name != but):
        took.append(seconds(partial(db.import_files, state / "history")))
        took[-1] += seconds(partial(db.execute, "CHECKPOINT"))
    means = (statistics.mean(took[first : first + 10]) for first in range(0, len(took), 10))
    print("Seconds a state, by tens:", *(f"{mean:.1f}" for mean in means), file=sys.stderr)


def on_dask(db: legisdb.Database, _: Path, state: str) -> None:
    from distributed import LocalCluster

    with LocalCluster(n_workers=2, host="127.0.0.1", dashboard_address=None) as cluster:
        db.fit_ideal_points("dask", per=PER, scheduler=cluster.scheduler_address)
    points = """
        SELECT replace(model, family, ''), COLUMNS(p.* EXCLUDE (model))
        FROM ideal_points AS p JOIN models ON model = name WHERE family = '{}' ORDER BY ALL
    """
    here, there = (db.sql(points.format(family)).fetchall() for family in ("each", "dask"))
    db.drop_model("dask")
    if not here or here != there:
        raise SystemExit("The cluster's estimates differ.")


def views(db: legisdb.Database, _: Path, state: str) -> None:
    for macro in ("seats_in", "majorities_in", "outcomes_in", "attendance_in"):
        db.sql(f"FROM {macro}('{state}', NULL, NULL)").to_arrow_table()


ONE_STATE: dict[str, Step] = {
    "import": lambda db, folder, state: db.import_files(folder / state / "history"),
    "fit each chamber and session": lambda db, _, state: db.fit_ideal_points(
        "each", legislature=state, per=PER
    ),
    "seats, majorities, outcomes, attendance": views,
    "search": lambda db, _, state: db.search_texts(QUERY, legislature=state).fetchall(),
    "forecast": lambda db, _, state: db.fit_vote_model("next", legislature=state, session="2023"),
    "predict a draft": lambda db, *_: db.predict_text("next", states.word(1001)).fetchall(),
    "import a week": lambda db, folder, state: db.import_files(folder / state / "week"),
    "refit": lambda db, *_: db.refit(),
}
BEFORE: dict[str, Step] = {
    "import the other states": import_all,
    "fit their chambers and sessions": lambda db, *_: db.fit_ideal_points("each", per=PER),
}
AFTER: dict[str, Step] = {
    "search every state": lambda db, *_: db.search_texts(QUERY).fetchall(),
    "refit with nothing to do": lambda db, *_: db.refit(),
    "check_models": lambda db, *_: db.check_models(),
    "fit again on Dask, and compare": on_dask,
}
STEPS = ONE_STATE | BEFORE | AFTER


def perform(step: str, path: str, folder: str, state: str, tiny: str) -> None:
    """Print the step's seconds by the clock and on the processor."""
    if step in ONE_STATE:
        with legisdb.connect(f"{tiny}/tiny.duckdb") as db:
            STEPS[step](db, Path(tiny), "ak")
    started = time.perf_counter(), time.process_time()
    with legisdb.connect(path) as db:
        STEPS[step](db, Path(folder), state)
    print(json.dumps([time.perf_counter() - started[0], time.process_time() - started[1]]))


def run(steps: dict[str, Step], path: Path, folder: Path, state: str) -> None:
    with tempfile.TemporaryDirectory() as tiny:
        states.make(Path(tiny), 0.03, 1)
        for step in steps:
            child = [sys.executable, __file__, "--step", step, path, folder, state, tiny]
            finished = process(child)
            clock, processor = json.loads(finished.output)
            print(
                f"| {step} | {clock:.2f} | {processor:.2f} | {finished.gigabytes:.1f} |", flush=True
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the Parquet files, which are kept")
    parser.add_argument("--size", type=float, default=1, help="the share of bills and votes")
    parser.add_argument("--states", type=int, default=50)
    parser.add_argument(
        "--parts",
        nargs="+",
        choices=["first", "others", "last", "whole"],
        default=["first", "others", "last", "whole"],
        help="last needs the file that others leaves, and whole the one that last does",
    )
    arguments = parser.parse_args()
    folder = arguments.folder
    state = states.make(folder, arguments.size, arguments.states)[-1]
    first, others, whole = (folder / f"{name}.duckdb" for name in ("first", "others", "whole"))
    parts = {
        "first": (f"{state} in an empty file", ONE_STATE, first),
        "others": ("The others", BEFORE, others),
        "last": (f"{state} after the others", ONE_STATE, whole),
        "whole": ("Every state", AFTER, whole),
    }
    for part in arguments.parts:
        heading, steps, path = parts[part]
        if part != "whole":
            path.unlink(missing_ok=True)
        if part == "last":
            shutil.copy(others, whole)
        print(f"| {heading} | Seconds | CPU seconds | Peak GB |")
        run(steps, path, folder, state)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--step"]:
        perform(*sys.argv[2:])
    else:
        main()
