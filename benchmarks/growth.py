"""How whole-file work grows with ten times the data, and what a second core gains.

Each timing is a process of its own, which first makes the same call on a tiny file so that
libraries and kernels are loaded and no text is yet tokenised. It includes closing the file.
"""

import json
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import corpora
from cases import cases, prepare
from timing import Finished, apart, process

CHILD = """
import json, sys, time
import legisdb
for path, (verb, args, options, _) in json.loads(sys.argv[1]):
    with legisdb.connect(path) as db:
        started = time.perf_counter()
        getattr(db, verb)(*args, **options).to_arrow_table()
    took = time.perf_counter() - started
print(took)
"""
LARGE = 2.0  # seconds; for quicker work, the second core is judged on the larger file


def once(label: str, inputs: Path, size: str, threads: int) -> Finished:
    with tempfile.TemporaryDirectory() as scratch:
        runs = []
        for name in ("tiny", size):
            session, chamber = corpora.SIZES[name]
            every, path = cases(session, chamber, inputs / name), Path(scratch, f"{name}.duckdb")
            case = every[label]
            if not case.makes_file:
                shutil.copy(inputs / name / "imported.duckdb", path)
                apart(prepare, path, session, [every[case.after]] if case.after else [])
            runs.append((str(path), case))
        command = [sys.executable, "-c", CHILD, json.dumps(runs)]
        run = process(command, LEGISDB_THREADS=str(threads))
    return run._replace(seconds=float(run.output))


def timed(label: str, inputs: Path, size: str, threads: int) -> Finished:
    """The middle of three runs, or one run if it takes over 12 seconds."""
    runs = [once(label, inputs, size, threads)]
    while len(runs) < 3 and runs[0].seconds < 12:
        runs.append(once(label, inputs, size, threads))
    return statistics.median_low(runs)


def report(inputs: Path, only: list[str]) -> None:
    """Print a row for each whole-file case whose label holds any of `only`."""
    print("| Case | Small, s | Ten times that, s | Ratio | Peak GB | Two cores over one |")
    for label in cases("", "", inputs):
        if "*" not in label or not any(part in label for part in only):
            continue
        sizes = ("docket", "docket10") if "+" in label else ("simulated", "simulated10")
        for size in ("tiny", *sizes):
            corpora.make(size, inputs / size)
        small, large = (timed(label, inputs, size, 2) for size in sizes)
        size, both = (sizes[0], small) if small.seconds >= LARGE else (sizes[1], large)
        gain = timed(label, inputs, size, 1).seconds / both.seconds
        print(
            f"| {label} | {small.seconds:.2f} | {large.seconds:.1f} | "
            f"{large.seconds / small.seconds:.1f} | {large.gigabytes:.1f} | "
            f"{gain:.2f}{' on the larger' * (both is large)} |",
            flush=True,
        )
