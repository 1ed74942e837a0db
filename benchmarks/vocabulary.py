"""`build_vocabulary`, and the paper's whole comparison, beside scikit-learn's CountVectorizer."""

import argparse
import sys
import tempfile

from timing import CONGRESS, LEGISDB, process

# Each child prints the seconds of the work alone. Ours include reading the texts and storing.
PEER = """
import sys, time, duckdb
from sklearn.feature_extraction.text import CountVectorizer
query = "SELECT text FROM read_parquet(?) WHERE bill_id LIKE ?"
texts = [text or "" for (text,) in duckdb.execute(query, sys.argv[1:]).fetchall()]
started = time.perf_counter()
CountVectorizer(ngram_range=(1, 5), min_df=4, dtype="int32").fit_transform(texts)
print(time.perf_counter() - started)
"""
OURS = """
import sys, time, legisdb
with legisdb.connect(sys.argv[1]) as db:
    started = time.perf_counter()
    db.sql(sys.argv[2])
    print(time.perf_counter() - started)
"""
RULES = {
    "the paper's rules": "preset := 'paper'",
    "every 1-5-gram in 4 bills": "preset := 'all', max_n := 5, min_docs := 4",
}


def count_vectorizer(bills: str) -> tuple[float, float]:
    run = process([sys.executable, "-c", PEER, CONGRESS / "tables" / "documents.parquet", bills])
    print(f"CountVectorizer: {float(run.output):.1f} s, {run.gigabytes:.2f} GB")
    return float(run.output), run.gigabytes


def vocabulary(path: str, session: str) -> None:
    peer, peer_memory = count_vectorizer(f"%-{session}")
    for label, rules in RULES.items():
        call = f"CALL build_vocabulary('v', session := '{session}', {rules}, replace := true)"
        run = [process([sys.executable, "-c", OURS, path, call]) for _ in range(2)][1]
        print(
            f"  {label}, a process's first call: {float(run.output):.2f} s, "
            f"{peer / float(run.output):.1f} times faster, "
            f"{run.gigabytes / peer_memory:.2f} of its memory"
        )


def comparison(path: str) -> None:
    folds = CONGRESS / "protocol" / "folds.csv"
    took = {
        method: process([LEGISDB, "evaluate", path, method, "--folds", folds]).seconds
        for method in ("ridge", "lasso", "iptm")
    }
    print("Six Congresses, six folds:", ", ".join(f"{m} {s:.0f} s" for m, s in took.items()))
    print(f"  {sum(took.values()) / count_vectorizer('%')[0]:.2f} of CountVectorizer's time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--session", default="110")
    parser.add_argument("--comparison", action="store_true", help="the peer needs about 8 GB")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        path = f"{scratch}/congress.duckdb"
        process([LEGISDB, "import", path, CONGRESS / "tables"])
        if arguments.comparison:
            comparison(path)
        else:
            vocabulary(path, arguments.session)


if __name__ == "__main__":
    main()
