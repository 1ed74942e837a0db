"""Text-based ideal points on two Senates.

    python benchmarks/speeches.py [agreement] [halves] [speed] [memory] [--senates 114 110]

agreement  The correlation with ideal points from the same Senate's votes, for five seeds.
halves     Each author's speeches are dealt at random into two halves, which are fitted apart with
           different seeds. z is the gap between an author's two estimates over its standard error.
speed      The whole call on the 114th, against scikit-learn's NMF of the same table of counts.
memory     A shell process's peak on simulated speeches, as they and the topics grow.
"""

import argparse
import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
from scipy import sparse
from timing import CONGRESS, DATA, LEGISDB, median_seconds, process, seconds

import legisdb
from legisdb.simulate import simulate_speeches

SPEECHES = DATA / "speeches"
SETUP = {
    "114": f"""
        INSERT INTO legislators BY NAME FROM '{SPEECHES}/senate_114/legislators.parquet';
        CREATE TABLE cast_votes AS FROM '{SPEECHES}/senate_114/votes.parquet';
        CREATE TABLE counts AS FROM '{SPEECHES}/senate_114/counts.parquet';
        CREATE TABLE authors AS FROM '{SPEECHES}/senate_114/authors.parquet';
    """,
    "110": f"""
        INSERT INTO legislators BY NAME FROM '{CONGRESS}/tables/legislators.parquet';
        CREATE TABLE cast_votes AS
        FROM '{CONGRESS}/tables/votes.parquet'
        WHERE rollcall_id IN (
            SELECT rollcall_id FROM '{CONGRESS}/tables/rollcalls.parquet'
            WHERE session = '110' AND chamber = 'senate'
        );
        CREATE TABLE speeches AS FROM '{SPEECHES}/senate_110.parquet';
        CREATE TABLE authors AS SELECT doc_id, legislator_id FROM speeches;
    """,
}
WORDS: dict[str, dict[str, Any]] = {"114": {"counts": "counts"}, "110": {"documents": "speeches"}}
NMF_ITERATIONS = 200


def opened(senate: str) -> legisdb.Database:
    db = legisdb.connect()
    db.execute(SETUP[senate])
    return db


def points(db: legisdb.Database, model: str) -> pd.DataFrame:
    return db.sql("FROM ideal_points WHERE model = ?", [model]).df().set_index("legislator_id")


def fit(db: legisdb.Database, senate: str, authors: Any = "authors", seed: int = 0) -> pd.DataFrame:
    db.fit_text_ideal_points("spoken", authors=authors, seed=seed, replace=True, **WORDS[senate])
    if note := db.sql("SELECT note FROM models WHERE name = 'spoken'").fetchall()[0][0]:
        print(f"  {note}")
    return points(db, "spoken")


def agreement(senate: str) -> None:
    with opened(senate) as db:
        db.fit_ideal_points("voted", votes="cast_votes")
        voted = points(db, "voted").estimate
        fits = pd.DataFrame({seed: fit(db, senate, seed=seed).estimate for seed in range(5)})
        party = db.sql("FROM legislators").df().set_index("legislator_id").party
    found = fits.corrwith(voted)
    print(f"{senate}: r = {found.round(3).tolist()}, mean {found.mean():.3f}")
    print(f"  sd of an estimate over seeds: {fits.var(axis=1).mean() ** 0.5:.2f}")
    for name in "DR":
        print(f"  within {name}: r = {fits[party[fits.index] == name].corrwith(voted).mean():.2f}")


def halves(senate: str) -> None:
    with opened(senate) as db:
        authors = db.sql("FROM authors ORDER BY doc_id").df().sample(frac=1, random_state=0)
        half = authors.groupby("legislator_id").cumcount() % 2
        first, second = (fit(db, senate, authors[half == n], seed=n) for n in (0, 1))
    z = ((first.estimate - second.estimate) / np.hypot(first.se, second.se)).dropna()
    print(
        f"{senate}: {len(z)} authors, r = {first.estimate.corr(second.estimate):.3f}, median se "
        f"{first.se.median():.3f}, sd of z {z.std():.2f}, within 1.96: {(abs(z) < 1.96).mean():.0%}"
    )


def speed() -> None:
    from sklearn.decomposition import NMF

    with opened("114") as db:
        ours = median_seconds(lambda: fit(db, "114"))
        rows = db.sql("FROM counts").df()
    cells = pd.factorize(rows.doc_id)[0], pd.factorize(rows.term)[0]
    counts = sparse.csr_array((rows["count"].to_numpy(float), cells))

    def theirs(iterations: int) -> float:
        options = {"beta_loss": "kullback-leibler", "solver": "mu", "init": "random", "tol": 0}
        with warnings.catch_warnings(action="ignore"):
            return seconds(lambda: NMF(50, max_iter=iterations, **options).fit(counts))

    short, long = theirs(2), theirs(12)
    peer = short + (long - short) / 10 * (NMF_ITERATIONS - 2)
    print(f"legisdb {ours:.1f} s; NMF {peer:.0f} s, extrapolated: {peer / ours:.0f} times faster")


def memory() -> None:
    with tempfile.TemporaryDirectory() as folder:
        table, path = Path(folder, "speeches.parquet"), Path(folder, "s.duckdb")
        for n_authors, topics in [(100, 50), (200, 50), (400, 50), (100, 200)]:
            positions = {f"a{n}": x for n, x in enumerate(np.linspace(-1.7, 1.7, n_authors))}
            pq.write_table(simulate_speeches(positions, 100), table)
            options = ["--documents", table, "--topics", topics, "--max-n", 1, "--replace"]
            done = process([LEGISDB, "fit", path, "text_ideal_points", "--name", "m", *options])
            print(f"{100 * n_authors:,} speeches, {topics} topics: {done.gigabytes:.2f} GB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    # Memory comes first, since a child's peak counts what this process holds.
    parser.add_argument("parts", nargs="*", default=["memory", "agreement", "halves", "speed"])
    parser.add_argument("--senates", nargs="+", choices=list(SETUP), default=list(SETUP))
    arguments = parser.parse_args()
    for part in (agreement, halves):
        for senate in arguments.senates if part.__name__ in arguments.parts else ():
            part(senate)
    for whole in (speed, memory):
        if whole.__name__ in arguments.parts:
            whole()


if __name__ == "__main__":
    main()
