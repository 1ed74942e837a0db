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
from typing import Any

import corpora
from timing import Finished, process

HOUSE = {"chamber": "house"}
METHODS = ("ridge", "lasso", "party_logit", "iptm", "forecast")
CASES: dict[str, tuple[str, dict[str, Any]]] = {
    "import": ("import_files", {}),
    "vocabulary": ("build_vocabulary", {}),
    "ideal points, pooled": ("fit_ideal_points", HOUSE),
    "ideal points, dynamic": ("fit_ideal_points", HOUSE | {"dynamic": True}),
    "ideal points, per session and chamber": ("fit_ideal_points", {"per": ["session", "chamber"]}),
    "wordscores": ("fit_scaling", {"refs": "leaders"}),
    "wordfish": ("fit_scaling", {"method": "wordfish"}),
    **{f"{method}, pooled": ("fit_vote_model", {"method": method}) for method in METHODS},
    "ridge, per session": ("fit_vote_model", {"method": "ridge", "per": "session"}),
    "evaluate ridge, two folds": ("evaluate", {"method": "ridge", "n_folds": 2}),
}
CHILD = """
import json, sys, time
import legisdb
verb, options, runs = json.loads(sys.argv[1])
for path, first in runs:
    with legisdb.connect(path) as db:
        db.execute('''
            CREATE TEMP TABLE leaders AS
            SELECT doc_id, row_number() OVER (ORDER BY doc_id) AS score
            FROM documents ORDER BY doc_id LIMIT 2
        ''')
        started = time.perf_counter()
        getattr(db, verb)(first, **options)
    took = time.perf_counter() - started
print(took)
"""
LARGE = 2.0  # seconds; for quicker work, the second core is judged on the larger file


def once(case: str, warm_up: Path, folder: Path, threads: int) -> Finished:
    verb, options = CASES[case]
    with tempfile.TemporaryDirectory() as scratch:
        runs = []
        for source in (warm_up, folder):
            path, importing = f"{scratch}/{source.name}.duckdb", verb == "import_files"
            if not importing:
                shutil.copy(source / "imported.duckdb", path)
            runs.append((path, str(source / "tables") if importing else "timed"))
        command = [sys.executable, "-c", CHILD, json.dumps([verb, options, runs])]
        run = process(command, LEGISDB_THREADS=str(threads))
    return run._replace(seconds=float(run.output))


def timed(case: str, inputs: Path, size: str, threads: int) -> Finished:
    """The middle of three runs, or one run if it takes over 12 seconds."""
    runs = [once(case, inputs / "tiny", inputs / size, threads)]
    while len(runs) < 3 and runs[0].seconds < 12:
        runs.append(once(case, inputs / "tiny", inputs / size, threads))
    return statistics.median_low(runs)


def report(inputs: Path, only: list[str]) -> None:
    """Print a row for each case whose label holds any of `only`."""
    for size in corpora.SIMULATED:
        corpora.make(size, inputs / size)
    print("| Case | 6 sessions, s | 60 sessions, s | Ratio | Peak GB | Two cores over one |")
    for case in (case for case in CASES if any(part in case for part in only)):
        small, large = (timed(case, inputs, size, 2) for size in ("simulated", "simulated10"))
        size, both = ("simulated", small) if small.seconds >= LARGE else ("simulated10", large)
        gain = timed(case, inputs, size, 1).seconds / both.seconds
        print(
            f"| {case} | {small.seconds:.2f} | {large.seconds:.1f} | "
            f"{large.seconds / small.seconds:.1f} | {large.gigabytes:.1f} | "
            f"{gain:.2f}{' at 60' * (both is large)} |",
            flush=True,
        )
