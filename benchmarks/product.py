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
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import corpora
import growth
from timing import LEGISDB, median_seconds, process

import legisdb

DRAFT = "A bill to raise the minimum wage, and to give each worker overtime and paid leave."
SIZES = ["senate", "congress", "simulated10"]
PEERS = ["ideal_points", "vocabulary", "topics", "scaling", "importing"]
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
SETUP = """
CREATE TABLE few AS FROM rollcalls WHERE session = $session AND is_passage LIMIT 100;
"""

Case = tuple[str, list[Any], dict[str, Any]]


def cases(session: str, chamber: str, folder: Path) -> dict[str, Case]:
    """Those marked * work on the whole file; the rest on one session, or on a stored model."""
    one, new = {"session": session}, {"replace": True}
    seat, draft = {"chamber": chamber}, ["m", DRAFT]
    texts = {"documents": "few_texts", "refs": "leaders"}
    return {
        "import *": ("import_files", [str(folder / "tables")], {}),
        "vocabulary *": ("build_vocabulary", ["v"], new),
        "ideal points": ("fit_ideal_points", ["points"], one | seat | new),
        "ideal points, pooled *": ("fit_ideal_points", ["pooled"], seat | new),
        "ideal points, dynamic *": ("fit_ideal_points", ["moving"], {"dynamic": True} | seat | new),
        "bootstrap": ("fit_ideal_points", ["drawn"], {"bootstrap": 100} | one | seat | new),
        "choose_dims": ("choose_dims", [], one | seat),
        "place_members": ("place_members", ["points", "few_votes"], {}),
        "ridge, per session *": (
            "fit_vote_model",
            ["r"],
            {"method": "ridge", "per": "session"} | new,
        ),
        "lasso": ("fit_vote_model", ["l"], {"method": "lasso"} | one | new),
        "party_logit": ("fit_vote_model", ["p"], {"method": "party_logit"} | one | new),
        "iptm": ("fit_vote_model", ["t"], {"method": "iptm"} | one | new),
        "forecast": ("fit_vote_model", ["m"], one | new),
        "evaluate": ("evaluate", ["e"], one | new),
        "predict_votes": ("predict_votes", ["m", "few"], {}),
        "predict_tally": ("predict_tally", ["m", "few"], {}),
        "predict_text": ("predict_text", draft, seat),
        "predict_text_tally": ("predict_text_tally", draft, seat),
        "explain_text": ("explain_text", draft, seat),
        "similar_bills": ("similar_bills", draft, seat),
        "compare_texts": ("compare_texts", draft, seat | {"other_text": "A tax cut"}),
        "compare_tallies": ("compare_tallies", draft, seat | {"other_requires": "2/3"}),
        "infer_topics": ("infer_topics", ["t", "few_texts"], {}),
        "fit_scaling *": ("fit_scaling", ["w"], {"refs": "leaders"} | new),
        "scale_texts": ("scale_texts", [], texts),
        "score_texts": ("score_texts", ["w", "few_texts"], {}),
        "explain_scores": ("explain_scores", ["w", "few_texts"], {}),
        "export_models": ("export_models", [str(folder / "small.duckdb")], {"models": "m"} | new),
        "check_models *": ("check_models", [], {}),
        "describe_file *": ("describe_file", [], {}),
    }


def prepare(path: Path, session: str, todo: dict[str, Case], every: dict[str, Case]) -> None:
    """The tables, and the stored models, that the cases read."""
    with legisdb.connect(path) as db:
        db.execute(SETUP, {"session": session})
        db.execute("""
            CREATE TABLE few_votes AS FROM votes SEMI JOIN few USING (rollcall_id);
            CREATE TABLE few_texts AS FROM documents SEMI JOIN few USING (doc_id);
            CREATE TABLE leaders AS SELECT doc_id, row_number() OVER () AS score
            FROM (FROM few_texts ORDER BY length(text) DESC, doc_id LIMIT 2)
        """)
        for label in ("ideal points", "forecast", "iptm", "fit_scaling *"):
            verb, args, options = every[label]
            if any(args[0] in (*a, o.get("models")) and v != verb for v, a, o in todo.values()):
                getattr(db, verb)(*args, **options)


def apart(function: Callable[..., Any], *arguments: object) -> Any:
    """Run it in another process: this one's memory would count in its children's peaks."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def as_sql(verb: str, args: list[Any], options: dict[str, Any]) -> str:
    # No value here holds a quote, so Python's spelling of it is SQL's too.
    named = (f"{name} := {value!r}" for name, value in options.items())
    return f"CALL {verb}({', '.join([*map(repr, args), *named])})"


def measure(path: Path, case: Case, way: str) -> str:
    verb, args, options = case
    importing = verb == "import_files"
    if importing:
        path = Path(tempfile.mkdtemp(dir=path.parent)) / "new{}.duckdb"
    try:
        if way == "shell":
            command = ["import", path, *args] if importing else ["sql", path, as_sql(*case)]
            run = process([LEGISDB, *command])
            return f"{run.seconds:.2f} ({run.gigabytes:.2f})"
        if way == "sql" and importing:
            return "-"
        call = ("sql", [as_sql(*case)], {}) if way == "sql" else (verb, args, options)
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
            todo = {k: v for k, v in every.items() if any(part in k for part in arguments.only)}
            apart(prepare, path, session, todo, every)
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
