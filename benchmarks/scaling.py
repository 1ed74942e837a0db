"""Raw text to Wordscores with standard errors, against quanteda's tokenising and counting alone.

    python benchmarks/scaling.py [--words 5000000] [--references 2] [--rscript Rscript]

The texts are the Congress bills in ../shared, in doc_id order. quanteda's time leaves out starting
R and reading the texts. legisdb's SQL and Python times include storing the model; its shell time is
a whole process, reading a folder of files.
"""

import argparse
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from timing import CONGRESS, LEGISDB, seconds

import legisdb

BILLS = CONGRESS / "tables"
TEXTS = r"""
INSERT INTO documents (doc_id, text)
SELECT 'd' || row_number() OVER (ORDER BY doc_id), text
FROM (SELECT doc_id, text, len(regexp_extract_all(text, '\S*\w\S*')) AS n FROM read_parquet($path))
WHERE n > 0
QUALIFY sum(n) OVER (ORDER BY doc_id) - n < $words
"""
# The scores are made up: they have no bearing on the time.
REFS = """
CREATE TABLE refs AS
SELECT doc_id, sin(row_number() OVER (ORDER BY md5(doc_id))) AS score
FROM (FROM documents ORDER BY length(text) DESC, doc_id LIMIT $references)
"""
QUANTEDA = """
suppressMessages(library(quanteda))
quanteda_options(threads = parallel::detectCores())
files <- list.files(commandArgs(TRUE)[1], full.names = TRUE)
texts <- vapply(files, function(f) readChar(f, file.size(f), useBytes = TRUE), "")
Encoding(texts) <- "UTF-8"
cat(system.time(dfm(tokens(texts, remove_punct = TRUE)))[["elapsed"]])
"""


def afresh(db: legisdb.Database, work: Callable[[], object]) -> float:
    """The middle of three runs after a first. A text changes each time, so no tokens are reused."""
    took = []
    for _ in range(4):
        db.execute("UPDATE documents SET text = text || ' ' WHERE doc_id = 'd1'; CHECKPOINT")
        took.append(seconds(work))
    return statistics.median(took[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=5_000_000)
    parser.add_argument("--references", type=int, default=2)
    parser.add_argument("--rscript", default="Rscript")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, legisdb.connect(f"{scratch}/b.duckdb") as db:
        folder, refs = Path(scratch, "texts"), f"{scratch}/refs.csv"
        db.execute(TEXTS, {"path": str(BILLS / "documents.parquet"), "words": arguments.words})
        db.execute(REFS, {"references": arguments.references})
        db.sql("FROM refs").to_csv(refs)
        folder.mkdir()
        for doc_id, text in db.sql("SELECT doc_id, text FROM documents").fetchall():
            (folder / f"{doc_id}.txt").write_text(text, encoding="utf-8")
        shell = [LEGISDB, "scale", folder, "--refs", refs]
        ways = {
            "SQL": lambda: db.sql("CALL fit_scaling('w', refs := 'refs', replace := true)"),
            "Python": lambda: db.fit_scaling("w", refs="refs", replace=True),
            "shell": lambda: subprocess.run([*shell, "-o", f"{scratch}/out.csv"], check=True),
        }
        ours = {way: afresh(db, work) for way, work in ways.items()}
        ((texts, words),) = db.sql("SELECT count(se), sum(n_tokens) FROM scaling_scores").fetchall()
        peer = float(subprocess.check_output([arguments.rscript, "-e", QUANTEDA, folder]))
    print(f"{texts} texts scored, {words:,} words, {arguments.references} references")
    print(f"quanteda, tokens() and dfm() only: {peer:.2f} s")
    for way, took in ours.items():
        print(f"legisdb, {way}: {took:.2f} s, {took / peer:.3f} of quanteda's time")


if __name__ == "__main__":
    main()
