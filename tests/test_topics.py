"""The ideal point topic model, on data simulated from it and on the 111th Congress."""

import re
import runpy
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from commands import ROOT
from scipy import optimize, sparse, special
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.linear_model import LinearRegression

import legisdb
from legisdb import InputError
from legisdb.simulate import simulate_votes

TABLES = "topics", "topic_terms", "topic_vocabulary", "document_topics", "ideal_points", "fit_trace"


def legislature(db, dims=1, size=6, n_terms=300, n_bills=400, length=120, overlap=0.05, seed=0):
    """Simulate from the model into `db`, and return the truth. Term i is the word `w{i:03d}`."""
    rng = np.random.default_rng(seed)
    beta = rng.dirichlet(np.full(n_terms, overlap), size)
    theta = rng.dirichlet(np.full(size, 0.1), n_bills)
    tokens = np.array([rng.multinomial(length, mixture) for mixture in theta])
    counts = np.array([sum(map(rng.multinomial, row, beta)) for row in tokens])
    eta = rng.normal(0, 2.5, (size, dims + 1))
    parameters = tokens / length @ eta + rng.normal(0, 0.5, (n_bills, dims + 1))
    points = rng.normal(size=(80, dims))
    points = (points - points.mean(axis=0)) / points.std(axis=0)
    ids, words = [f"V{j:06d}" for j in range(n_bills)], [f"w{i:03d}" for i in range(n_terms)]
    texts = [" ".join(np.repeat(words, row)) for row in counts]
    db.import_tables(
        {
            "documents": pd.DataFrame({"doc_id": ids, "bill_id": ids, "text": texts}),
            "rollcalls": pd.DataFrame({"rollcall_id": ids, "bill_id": ids, "doc_id": ids}),
            "votes": simulate_votes(points, parameters[:, :-1], parameters[:, -1]),
        }
    )
    shares = tokens / length
    return SimpleNamespace(beta=beta, shares=shares, eta=eta, points=points, counts=counts, ids=ids)


def matrix(db, query, n_rows):
    return np.array(db.sql(query).fetchall()).reshape(n_rows, -1)


def fitted_beta(db, size, n_terms):
    query = f"""
        SELECT coalesce(probability, unlisted_probability)
        FROM topics CROSS JOIN (SELECT printf('w%03d', range) AS term FROM range({n_terms}))
        LEFT JOIN topic_terms USING (topic, term) WHERE dim = 1 ORDER BY topic, term
    """
    return matrix(db, query, size)


@pytest.mark.parametrize(("dims", "weighting"), [(1, "counts"), (2, "counts"), (1, "tfidf")])
def test_simulated_topics_coefficients_and_ideal_points_are_recovered(db, dims, weighting):
    truth = legislature(db, dims)
    db.fit_vote_model("t", method="iptm", topics=6, dims=dims, weighting=weighting, calibrate=False)
    beta = fitted_beta(db, 6, 300)
    apart = abs(truth.beta[:, None] - beta).sum(axis=2) / 2
    match = optimize.linear_sum_assignment(apart)[1]
    assert apart[range(6), match].max() < (0.07 if weighting == "counts" else 0.3)
    shares = matrix(db, "SELECT share FROM document_topics ORDER BY doc_id, topic", 400)
    assert np.corrcoef(shares[:, match].ravel(), truth.shares.ravel())[0, 1] > 0.98
    points = matrix(db, "SELECT estimate FROM ideal_points ORDER BY legislator_id, dim", 80)
    turn = np.linalg.lstsq(truth.points, points)[0]
    assert np.std(truth.points @ turn - points) < 0.2
    slopes = matrix(db, "SELECT discrimination FROM topics ORDER BY topic, dim", 6) @ turn.T
    heights = matrix(db, "SELECT difficulty FROM topics WHERE dim = 1 ORDER BY topic", 6)
    error = np.hstack([slopes, heights])[match] - truth.eta
    assert np.linalg.norm(error) < 0.2 * np.linalg.norm(truth.eta)


def perplexity(beta, seen, unseen):
    beta, gamma = beta / beta.sum(axis=1, keepdims=True), np.ones((len(seen), len(beta)))
    for _ in range(50):
        weight = np.exp(special.digamma(gamma))
        gamma = 0.1 + weight * (seen / (weight @ beta) @ beta.T)
    chances = gamma / gamma.sum(axis=1, keepdims=True) @ beta
    return np.exp(-np.sum(unseen * np.log(chances)) / unseen.sum())


def peer_lda(size, counts):
    lda = LatentDirichletAllocation(
        size, doc_topic_prior=0.1, topic_word_prior=0.01, max_iter=25, random_state=0
    )
    return lda.fit(sparse.csr_array(counts))


@pytest.mark.parametrize("start", ["clusters", "random"])
def test_without_votes_it_matches_scikit_learns_perplexity(db, start):
    truth = legislature(db, size=8, n_bills=300, overlap=0.1)
    db.execute("DELETE FROM votes WHERE rollcall_id >= 'V000200'")
    plain = {"supervised": False, "weighting": "counts", "preset": "all", "topic_start": start}
    db.fit_vote_model("t", method="iptm", topics=8, **plain)
    seen = np.random.default_rng(0).binomial(truth.counts[200:], 0.5)
    halves = seen, truth.counts[200:] - seen
    ours = perplexity(fitted_beta(db, 8, 300), *halves)
    assert ours < 1.02 * perplexity(peer_lda(8, truth.counts[:200]).components_, *halves)
    assert ours > 0.99 * perplexity(truth.beta + 1e-12, *halves)


def test_with_votes_it_predicts_better_than_lda_and_a_regression(db):
    # With fewer topics than the texts have, it matters which distinctions the topics keep.
    truth = legislature(db, size=12, n_bills=500, length=40)
    db.execute("""
        CREATE TABLE held AS FROM votes WHERE rollcall_id >= 'V000300';
        DELETE FROM votes WHERE rollcall_id >= 'V000300'
    """)
    yea = matrix(db, "SELECT position = 'yea' FROM held ORDER BY rollcall_id, legislator_id", 200)

    def loss(supervised):
        options = {"weighting": "counts", "calibrate": False, "replace": True}
        db.fit_vote_model("t", method="iptm", topics=5, supervised=supervised, **options)
        query = "SELECT p_yea FROM predict_votes('t', 'held') ORDER BY rollcall_id, legislator_id"
        return -np.log(abs(~yea - matrix(db, query, 200))).mean()

    joint, plain = loss(True), loss(False)
    mixtures = peer_lda(5, truth.counts[:300]).transform(truth.counts)
    responses = matrix(db, "SELECT discrimination, difficulty FROM rollcall_params", 300)
    guess = LinearRegression().fit(mixtures[:300], responses).predict(mixtures[300:])
    points = matrix(db, "SELECT estimate, 1 FROM ideal_points ORDER BY legislator_id", 80)
    peer = -special.log_expit(np.where(yea, 1, -1) * (guess @ points.T)).mean()
    assert joint < min(plain, peer) - 0.01


def test_the_bound_rises_until_its_gain_is_under_a_ten_thousandth(db):
    legislature(db)
    db.fit_vote_model("t", method="iptm", topics=6, rollcall_sd=1, topic_start="random")
    trace = matrix(db, "SELECT objective FROM fit_trace ORDER BY iteration", 1)[0, 2:]
    gains = np.diff(trace) / abs(trace[:-1])
    assert gains[:-1].min() >= 1e-4 > gains[-1] > 0
    short = db.fit_vote_model("s", method="iptm", topics=6, max_iterations=1).df()
    assert not short.converged[0] and "max_iterations" in short.note[0]


def test_annealing_reaches_the_priors_asked_for(db):
    legislature(db, n_bills=60)
    scatter = {}
    for sd in (0.05, 3):
        db.fit_vote_model("t", method="iptm", topics=1, rollcall_sd=sd, replace=True)
        scatter[sd] = db.sql("SELECT stddev(difficulty) FROM rollcall_params").fetchall()[0][0]
    assert scatter[0.05] < 0.1 < 1 < scatter[3]


@pytest.mark.parametrize("method", ["iptm", "lasso"])
def test_anchors_pin_members_and_turn_the_scale(db, method):
    x = legislature(db, n_bills=150).points[:, 0]
    ends = [f"L{i:05d}" for i in np.argsort(x)[[5, -6]]]
    for sign in (1, -1):
        anchors = pd.DataFrame({"legislator_id": ends, "estimate": [-4 * sign, 4 * sign]})
        db.fit_vote_model(
            "t",
            method=method,
            topics=6 if method == "iptm" else None,
            anchors=anchors,
            replace=True,
        )
        found = db.sql("FROM ideal_points ORDER BY legislator_id").df().set_index("legislator_id")
        assert np.allclose(found.estimate[ends], anchors.estimate, atol=0.01)
        assert sign * np.corrcoef(found.estimate, x)[0, 1] > 0.97


def test_threads_and_row_order_change_nothing(simulated):
    results = []
    for count in (1, 3):
        simulated.execute(f"SET threads = {count}")
        simulated.execute(f"CREATE TABLE v{count} AS FROM votes ORDER BY hash(votes, {count})")
        simulated.fit_vote_model("t", method="iptm", topics=9, votes=f"v{count}", replace=True)
        results.append([simulated.sql(f"FROM {table} ORDER BY ALL").fetchall() for table in TABLES])
    assert results[0] == results[1]


def test_a_new_text_scores_the_same_alone_in_a_batch_and_after_reopening(simulated_path):
    wages = "minimum wage worker union overtime employer"
    texts = pd.DataFrame({"doc_id": list("abcd"), "text": [wages, "tax relief", "qqq", None]})
    with legisdb.connect(simulated_path) as db:
        db.fit_vote_model("t", method="iptm", topics=12)
        together = db.infer_topics("t", texts).df()
    assert together.groupby("doc_id").share.sum().tolist() == pytest.approx([1, 1, 0, 0])
    assert together.dropna(subset="note").doc_id.tolist() == ["c", "d"]
    with legisdb.connect(simulated_path) as db:
        alone = db.infer_topics("t", texts[:1]).df()
        assert alone.share.tolist() == together.share[:12].tolist()
        topics = db.sql("FROM topics ORDER BY topic").df()
        assert "wage" in topics.top_terms[alone.share.argmax()]
        votes = db.sql(f"""
            SELECT party, p_yea, estimate FROM predict_text('t', '{wages}')
            JOIN legislators USING (legislator_id) JOIN ideal_points USING (legislator_id)
        """).df()
        odds = (
            alone.share @ topics.discrimination * votes.estimate + alone.share @ topics.difficulty
        )
        assert np.allclose(votes.p_yea, special.expit(odds))
        assert votes.groupby("party").p_yea.mean().diff().iloc[-1] < -0.6
        assert "no known term" in db.predict_text("t", "qqq").df().note[0]


@pytest.mark.parametrize("refit", ["held_out", "unregularised", "none"])
@pytest.mark.parametrize(("n_bills", "topics"), [(1, 1), (4, 64), (30, 50)])
def test_few_bills_and_many_topics_give_proper_distributions(db, n_bills, topics, refit):
    legislature(db, n_bills=n_bills, length=10)
    db.execute("UPDATE documents SET text = '' WHERE doc_id = 'V000002'")
    db.fit_vote_model("t", method="iptm", topics=topics, refit=refit, preset="all")
    sums = """
        SELECT coalesce(sum(probability), 0)
            + any_value(unlisted_probability) * ((SELECT n_terms FROM models) - count(term))
        FROM topics LEFT JOIN topic_terms USING (topic) GROUP BY topic
        UNION ALL SELECT sum(share) FROM document_topics GROUP BY bill_id
    """
    assert np.allclose(matrix(db, sums, topics + n_bills), 1)
    assert db.predict_votes("t", "rollcalls").df().p_yea.between(0, 1).all()


def test_refusals_say_what_is_wrong(simulated, pretend_memory):
    simulated.fit_vote_model("r", method="yea")
    with pytest.raises(InputError, match="has no topics"):
        simulated.infer_topics("r", "documents")
    pretend_memory(1 << 27)
    with pytest.raises(InputError, match=r"2000 topics.*Lower topics"):
        simulated.fit_vote_model("t", method="iptm", topics=2000, preset="all", max_n=2)


def test_bill_fit_adds_up_its_roll_calls(simulated):
    simulated.fit_vote_model("t", method="iptm", topics=8, session="1")
    recounted = simulated.sql("""
        SELECT bill_id, count(DISTINCT rollcall_id), count(*),
            count_if((discrimination * estimate + difficulty > 0) = (position = 'yea'))
        FROM votes JOIN rollcalls USING (rollcall_id) JOIN rollcall_params USING (rollcall_id)
        JOIN ideal_points USING (legislator_id)
        WHERE position IN ('yea', 'nay') GROUP BY ALL ORDER BY ALL
    """).fetchall()
    view = "SELECT bill_id, n_rollcalls, n_votes, n_correct FROM bill_fit ORDER BY ALL"
    assert len(recounted) == 90 and simulated.sql(view).fetchall() == recounted


@pytest.mark.slow
def test_the_papers_findings_in_the_111th_congress(congress):
    congress.fit_vote_model("iptm111", method="iptm", session="111")
    members, topics, bills = (
        congress.sql(f"FROM {name} WHERE model = 'iptm111'").df()
        for name in ("member_fit", "topics", "bill_fit")
    )
    points = (
        congress.sql("FROM ideal_points WHERE model = 'iptm111'").df().set_index("legislator_id")
    )
    assert 95 < members.percent_correct.mean() < 98
    assert "Ron Paul" in members.query("n_votes > 100").nsmallest(5, "percent_correct").name.values
    assert "waived" in " ".join(topics.nsmallest(4, "discrimination").top_terms)
    honours = topics[topics.top_terms.str.contains("postal")].iloc[0]
    assert honours.difficulty > 4 and abs(honours.discrimination) < 1
    accuracy = bills.set_index("bill_id").percent_correct
    assert accuracy["hr3590-111"] > 93 and accuracy["s3729-111"] == pytest.approx(72, abs=1)
    # Two members changed chamber, which must not leave the Senate facing the other way.
    enzi, young, waxman = points.estimate[["E000285", "Y000033", "W000215"]]
    assert waxman < 0 < min(enzi, young)


@pytest.mark.slow
def test_it_beats_the_papers_figures_on_a_congress(congress, shared):
    folds = shared / "congress_106_111/protocol/folds.csv"
    found = congress.evaluate("iptm109", method="iptm", session="109", folds=folds).df().iloc[0]
    assert found.accuracy > 0.887 and found.log_loss < 0.306


@pytest.mark.slow
def test_the_study_prints_a_row_beside_the_papers(shared, monkeypatch, capsys):
    script = ROOT / "examples" / "gerrish_blei_study.py"
    monkeypatch.setattr("sys.argv", [script.name, "--session", "107", "--only", " 16 topics"])
    runpy.run_path(str(script), run_name="__main__")
    ours, clean, paper = re.findall(r"([\d.]+)% / [\d.]+", capsys.readouterr().out)
    assert paper == "88.3" and ours != clean and min(float(ours), float(clean)) > 88.3
