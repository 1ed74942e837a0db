"""One 64-topic fit to the 111th Congress, against peers run to the same held-out perplexity.

    python benchmarks/topics.py [--peers tomotopy gensim sklearn ...] [--limit 40]

Everyone gets the same counts (the paper's vocabulary, on five folds of bills), priors and cores.
The target is the perplexity that legisdb has when its own stopping rule is met. A peer trains until
it first reaches that, or `--limit` seconds pass; legisdb is timed that way too. A peer's time is
training alone, and legisdb's is the whole call: reading votes, counting terms, fitting and storing.
Perplexity is by completion of the sixth fold: half of each text's tokens give its mixture, by the
same code for everyone, and the other half are scored.
"""

import argparse
import os
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import numpy.typing as npt
from scipy import sparse, special
from timing import CONGRESS

import legisdb

TOPICS, ALPHA, ETA, CORES = 64, 0.1, 0.01, os.cpu_count() or 1
Array = npt.NDArray[np.float64]
# After each stretch of training, a function that gives the topics as (topics, terms).
Training = Iterator[Callable[[], Array]]

SETUP = """
CREATE TABLE texts AS
SELECT doc_id, text, fold = 1 AS held_out, row_number() OVER (ORDER BY doc_id) - 1 AS place
FROM documents JOIN folds USING (bill_id)
WHERE doc_id IN (SELECT doc_id FROM rollcalls WHERE session = '111' AND is_passage);
CALL build_vocabulary('v', documents := 'texts');
CREATE TABLE cells AS
SELECT doc_id, place, held_out, dense_rank() OVER (ORDER BY term) - 1 AS word, count
FROM ngram_counts JOIN texts USING (doc_id)
WHERE term IN (SELECT term FROM ngram_counts JOIN texts USING (doc_id) WHERE NOT held_out);
-- Each text becomes the list of its terms, so that legisdb's counts are exactly the peers'.
UPDATE documents SET text = coalesce(
    (SELECT string_agg(repeat(word || ' ', count), '') FROM cells WHERE doc_id = documents.doc_id),
    '.'
);
DELETE FROM votes WHERE rollcall_id NOT IN (
    SELECT rollcall_id FROM rollcalls JOIN texts USING (doc_id) WHERE NOT held_out
)
"""
FIT = f"""
CALL fit_vote_model(
    't', method := 'iptm', session := '111', topics := {TOPICS}, topic_prior := {ALPHA},
    term_prior := {ETA}, preset := 'all', weighting := 'counts', replace := true,
    clean_text := false, max_iterations := $iterations
)
"""
BETA = """
SELECT coalesce(probability, unlisted_probability) AS p
FROM topics JOIN topic_vocabulary USING (model) LEFT JOIN topic_terms USING (model, topic, term)
ORDER BY topic, term::INTEGER
"""
RESPONSES = """
SELECT coalesce(avg(discrimination), 0), coalesce(avg(difficulty), 0)
FROM texts LEFT JOIN rollcalls USING (doc_id) LEFT JOIN rollcall_params USING (rollcall_id)
WHERE NOT held_out GROUP BY place ORDER BY place
"""


def perplexity(beta: Array, seen: sparse.csr_array, unseen: sparse.csr_array) -> float:
    by_term, total = (beta / beta.sum(axis=1, keepdims=True)).T.copy(), 0.0
    for text in range(seen.shape[0]):
        known, scored = (slice(*m.indptr[text : text + 2]) for m in (seen, unseen))
        rows, counts, gamma = by_term[seen.indices[known]], seen.data[known], np.ones(len(beta))
        for _ in range(30):
            weight = np.exp(special.digamma(gamma))
            gamma = ALPHA + weight * (counts / (rows @ weight) @ rows)
        total += unseen.data[scored] @ np.log(by_term[unseen.indices[scored]] @ gamma / gamma.sum())
    return float(np.exp(-total / unseen.sum()))


def tomotopy(counts: sparse.csr_array, responses: Array) -> Training:
    from tomotopy import SLDAModel

    model = SLDAModel(k=TOPICS, vars="ll", alpha=ALPHA, eta=ETA, nu_sq=[4.0, 4.0], seed=1)
    for text, response in enumerate(responses):
        row = counts[[text]]
        if row.nnz:
            model.add_doc(np.repeat(row.indices, row.data).astype(str).tolist(), response.tolist())
    model.train(0, workers=CORES)
    order = np.argsort(np.array(model.used_vocabs, int))
    while True:
        yield lambda: np.array([model.get_topic_word_dist(k) for k in range(TOPICS)])[:, order]
        model.train(10, workers=CORES)


def gensim(counts: sparse.csr_array, responses: Array) -> Training:
    from gensim.matutils import Sparse2Corpus
    from gensim.models import LdaModel

    corpus = list(Sparse2Corpus(sparse.csr_matrix(counts), documents_columns=False))
    names = {word: str(word) for word in range(counts.shape[1])}
    model = LdaModel(
        None, TOPICS, names, chunksize=128, alpha=ALPHA, eta=ETA, eval_every=None, random_state=0
    )
    while True:
        yield model.get_topics
        model.update(corpus)


def _sklearn(counts: sparse.csr_array, batch: int, decay: float, jobs: int) -> Training:
    from sklearn.decomposition import LatentDirichletAllocation

    model = LatentDirichletAllocation(
        TOPICS,
        doc_topic_prior=ALPHA,
        topic_word_prior=ETA,
        learning_decay=decay,
        batch_size=batch,
        total_samples=counts.shape[0],
        n_jobs=jobs,
        random_state=0,
    )
    while True:
        yield lambda: model.components_
        model.partial_fit(counts)


PEERS: dict[str, Callable[[sparse.csr_array, Array], Training]] = {
    "tomotopy": tomotopy,
    "gensim": gensim,
    # One batch with no decay is the batch algorithm, a pass at a time.
    "sklearn": lambda counts, _: _sklearn(counts, counts.shape[0], 0.0, CORES),
    "sklearn_online": lambda counts, _: _sklearn(counts, 128, 0.7, CORES),
    # Small batches may not repay the cost of sharing them out.
    "sklearn_serial": lambda counts, _: _sklearn(counts, 128, 0.7, 1),
}


def race(
    training: Training, judge: Callable[[Array], float], target: float, limit: float
) -> tuple[float, float]:
    """Seconds trained, and the best perplexity reached."""
    next(training)  # loading the library and the counts is not timed
    seconds, best = 0.0, np.inf
    while seconds < limit and best > target:
        started = time.perf_counter()
        topics = next(training)
        seconds += time.perf_counter() - started
        best = min(best, judge(topics()))
    return seconds, best


def fit(db: legisdb.Database, iterations: int, runs: int = 1) -> tuple[float, Array]:
    """The median seconds of a call, and its topics."""
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        db.sql(FIT, {"iterations": iterations})
        times.append(time.perf_counter() - started)
    return float(np.median(times)), db.sql(BETA).fetchnumpy()["p"].reshape(TOPICS, -1)


def read_counts(db: legisdb.Database) -> tuple[sparse.csr_array, Callable[[Array], float]]:
    """The training counts, and the perplexity of any topics."""
    cells = db.sql("SELECT count, place, word FROM cells").fetchnumpy()
    held_out = db.sql("SELECT held_out FROM texts ORDER BY place").fetchnumpy()["held_out"]
    shape = len(held_out), cells["word"].max() + 1
    counts = sparse.csr_array((cells["count"], (cells["place"], cells["word"])), shape)
    seen = counts[held_out]
    seen.data = np.random.default_rng(0).binomial(seen.data, 0.5)
    return counts[~held_out], partial(perplexity, seen=seen, unseen=counts[held_out] - seen)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    parser.add_argument("--limit", type=float, default=40)
    arguments = parser.parse_args()
    with legisdb.connect() as db:
        db.import_files([CONGRESS / "tables"])
        db.execute("CREATE TABLE folds AS FROM read_csv(?)", [str(CONGRESS / "protocol/folds.csv")])
        db.sql(SETUP)
        train, judge = read_counts(db)
        target = judge(fit(db, 1000)[1])  # this also fills Numba's cache and loads the libraries
        responses = np.array(db.sql(RESPONSES).fetchall())
        enough = next(n for n in range(3, 1000, 3) if judge(fit(db, n)[1]) <= target)
        whole, first = fit(db, 1000, 3)[0], fit(db, enough, 3)[0]
    print(f"{train.shape[0]} texts, {train.shape[1]:,} terms, {train.nnz:,} non-zero counts")
    print(
        f"legisdb: {target:.0f} in {first:.2f} s ({enough} iterations); it stops at {whole:.2f} s"
    )
    for peer in arguments.peers:
        seconds, best = race(PEERS[peer](train, responses), judge, target, arguments.limit)
        ratios = f"{seconds / first:.1f} and {seconds / whole:.1f} times as long"
        print(f"{peer}: {best:.0f} in {seconds:.1f} s, {'over ' * (best > target)}{ratios}")


if __name__ == "__main__":
    main()
