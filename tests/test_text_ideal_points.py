"""Ideal points from speeches."""

import re

import numpy as np
import pandas as pd
import pictures
import pytest
from commands import refusal, run
from databases import blank, column

import legisdb
from legisdb import plots
from legisdb.errors import FitError, InputError
from legisdb.simulate import TOPICS, simulate_speeches, simulate_votes

TRUTH = pd.Series(np.random.default_rng(1).normal(size=40), [f"L{i:05d}" for i in range(40)])
TRUTH = (TRUTH - TRUTH.mean()) / TRUTH.std()
RIGHTMOST = TRUTH.idxmax()
SPEECHES = simulate_speeches(TRUTH.to_dict(), 30, 60).to_pandas()
FEW = SPEECHES[SPEECHES.legislator_id < "L00014"]
PEOPLE = pd.DataFrame(
    {
        "legislator_id": TRUTH.index,
        "name": [f"Ann Lo{a}{b}" for a in "abcde" for b in "abcdefgh"],
        "party": np.where(TRUTH > 0, "R", "D"),
    }
)


def fit(db, name="m", **options):
    if "counts" not in options:
        options.setdefault("documents", SPEECHES)
    db.fit_text_ideal_points(name, **{"topics": 8, "replace": True} | options)
    return points(db, name)


def points(db, name="m"):
    return db.sql("FROM ideal_points WHERE model = ?", [name]).df().set_index("legislator_id")


def as_counts(speeches):
    words = speeches.assign(term=speeches.text.str.split()).explode("term")
    return words.groupby(["doc_id", "term"]).size().rename("count").reset_index()


@pytest.fixture(scope="module")
def fitted():
    with blank() as db:
        fit(db, positive=RIGHTMOST, topics=12)
        yield db


def test_simulated_positions_are_recovered(fitted):
    found = points(fitted)
    assert found.estimate.corr(TRUTH) > 0.98
    assert (found.estimate.mean(), found.estimate.std()) == pytest.approx((0, 1))


def test_simulated_topics_and_slants_are_recovered(fitted):
    topic_of = {word: name for name, (*_, text) in TOPICS.items() for word in text.split()}
    found = fitted.sql("FROM text_topics").df()
    assert found.share.sum() == pytest.approx(1)
    subjects = [{topic_of[w] for w in re.findall("[a-z]+", row)} for row in found.neutral_words]
    assert set.union(*(names for names in subjects if len(names) == 1)) == set(TOPICS)
    for words, low, high in [(found.left_words, 10, 14), (found.right_words, 21, 25)]:
        assert low < np.mean(list(map(int, re.findall(r"\d+", " ".join(words))))) < high
    slants = fitted.sql(
        "SELECT (term[-2:]::INT - 17.5) / 15 AS truth, arg_max(slant, rate) AS slant "
        "FROM text_topic_terms GROUP BY term"
    ).df()
    assert slants.slant.corr(slants.truth) > 0.7


def test_errors_match_the_gap_between_halves_of_each_authors_speeches(db):
    positions = {f"a{n}": x for n, x in enumerate(np.linspace(-1.7, 1.7, 80))}
    speeches = simulate_speeches(positions, 48, 60).to_pandas()
    first, second = (
        fit(db, documents=speeches[half::2], positive="a79", topics=12) for half in (0, 1)
    )
    z = (first.estimate - second.estimate) / np.hypot(first.se, second.se)
    assert 0.75 < z.std() < 1.3


def test_authors_who_differ_only_in_subject_are_said_to_show_no_divide(db, fitted):
    fit(db, documents=simulate_speeches(dict.fromkeys(TRUTH.index, 0), 10, 60))
    assert "No clear divide" in column(db, "SELECT note FROM models")[0]
    assert column(fitted, "SELECT note FROM models") == [None]


def test_new_authors_are_placed_on_the_scale_whoever_else_is(fitted):
    truth = pd.Series(np.linspace(-1.5, 1.5, 21), [f"new{n:02d}" for n in range(21)])
    speeches = simulate_speeches(truth.to_dict(), 30, 60, seed=5).to_pandas()
    placed = fitted.place_authors("m", speeches).df().set_index("legislator_id")
    assert np.polyfit(truth, placed.estimate, 1) == pytest.approx([1, 0], abs=0.15)
    assert placed.estimate.corr(truth) > 0.98
    own = speeches[speeches.legislator_id == "new03"]
    alone = fitted.place_authors("m", counts=as_counts(own), authors=own).df()
    assert alone.estimate[0] == pytest.approx(placed.estimate["new03"], abs=1e-4)


def test_what_cannot_be_placed_well_says_why(fitted):
    texts = pd.DataFrame(
        {"doc_id": list("abc"), "legislator_id": ["mute", "terse", "L00001"]}
        | {"text": ["nothing known", "wage25 union24", "wage10"]}
    )
    inside, mute, terse = fitted.place_authors("m", texts).fetchall()
    assert mute == ("mute", None, None, None, None, 0, 0, "no term of the model's vocabulary")
    assert terse[1] > 0 and terse[2] is None and "fewer than 5 texts" in terse[-1]
    assert "in the fit" in inside[-1]
    assert fitted.place_authors("m", texts[:1]).fetchall() == [mute]
    with pytest.raises(InputError, match="place_authors"):
        fitted.place_members("m", simulate_votes(np.ones(2), np.ones(2), np.ones(2)))


def test_the_answer_is_the_same_whatever_the_threads_or_the_order():
    speeches = simulate_speeches(TRUTH.to_dict(), 150, 200).to_pandas()  # enough for two stripes
    found = []
    for threads, rows in [(1, speeches), (3, speeches.sample(frac=1, random_state=0))]:
        with blank(threads=threads) as db:
            found.append(fit(db, documents=rows, max_iterations=5, max_n=1))
            assert column(db, "SELECT converged FROM models") == [False]
    pd.testing.assert_frame_equal(*found, check_exact=True)


def test_counts_give_what_their_texts_do(db):
    from_texts = fit(db, documents=FEW, max_n=1, top_stop_words=0)
    from_counts = fit(db, counts=as_counts(FEW), authors=FEW[["doc_id", "legislator_id"]])
    pd.testing.assert_frame_equal(from_texts, from_counts, atol=1e-4)


def test_parties_and_positive_change_only_the_sign(db):
    plain = fit(db, documents=FEW).estimate
    plain *= np.sign(plain.corr(TRUTH))
    db.import_tables({"legislators": PEOPLE})
    for positive, sign, rule in [
        (None, 1, "Republicans are positive"),
        ("D", -1, "D is positive"),
        (PEOPLE.name[plain.argmin()], -1, f"{PEOPLE.name[plain.argmin()]} is positive"),
        ("Tax10", -1, "the term 'tax10' is positive"),
    ]:
        assert list(fit(db, documents=FEW, positive=positive).estimate) == list(sign * plain)
        assert column(db, "SELECT sign_rule FROM models") == [rule]
        newcomer = db.place_authors("m", simulate_speeches({"right": 1.5}, seed=3)).df()
        assert sign * newcomer.estimate[0] > 0.5


def test_names_and_local_terms_are_dropped_and_listed(db):
    db.import_tables({"legislators": PEOPLE.assign(state=["WY", "NY", "OH", "UT", "TX"] * 8)})
    author = SPEECHES.legislator_id.str[1:].astype(int)
    extra = np.select(
        [author % 5 == 0, author % 5 == 1], [". Cheyenne", ". New York. Senator Loab's"], "."
    )
    extra = extra + np.where((author == 3) | (SPEECHES.index % 100 == 0), ". gosh", "")
    speeches = SPEECHES.assign(text=SPEECHES.text + extra)
    fit(db, documents=speeches, top_stop_words=0)
    assert dict(db.sql("SELECT id, reason FROM dropped WHERE id !~ '.*\\d.*'").fetchall()) == {
        "cheyenne": "mostly one state's",
        "gosh": "mostly one author's",
        **dict.fromkeys(["york", "new york"], "an author's home state"),
        **dict.fromkeys(["loab's", "senator loab's"], "an author's name"),
        **dict.fromkeys(["new", "senator"], "mostly one state's"),
    }
    fit(db, documents=speeches, top_stop_words=0, keep_names=True)
    assert column(db, "SELECT count(*) FROM text_topic_terms WHERE term = 'york'") == [8]


def test_texts_and_authors_that_are_left_out_are_listed(db):
    odd = pd.DataFrame(
        {"doc_id": ["x", "y"], "legislator_id": [None, "mute"], "text": ["wage10", None]}
    )
    fit(db, documents=pd.concat([FEW, odd]))
    assert db.sql("SELECT kind, id, reason FROM dropped WHERE kind <> 'term'").fetchall() == [
        ("document", "x", "no author"),
        ("document", "y", "no term of the model's vocabulary"),
        ("legislator", "mute", "no term of the model's vocabulary"),
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"documents": FEW[:100]}, "10 authors or more, and these texts have 4"),
        ({"documents": FEW[["doc_id", "text"]]}, "no column legislator_id"),
        ({"documents": pd.concat([FEW, FEW[:1]])}, "'L00000-0' twice"),
        ({"authors": pd.concat([FEW, FEW[:1].assign(legislator_id="b")])}, "more than one author"),
        ({"counts": as_counts(FEW)}, "no text with an author"),
        ({"counts": as_counts(FEW), "documents": FEW}, "not both"),
        ({"counts": as_counts(FEW).assign(count=-1), "authors": FEW}, "count"),
        ({"documents": FEW, "stop_words": "englsh"}, "neither a language"),
        ({"counts": as_counts(FEW), "authors": FEW, "stop_words": "englsh"}, "neither a language"),
        ({"positive": "nobody"}, "no such member or party.*Nor is it a term"),
        ({"documents": FEW, "topics": 1000, "max_n": 1}, "Lower topics"),
    ],
)
def test_bad_input_is_refused_and_nothing_stored(db, options, message):
    with pytest.raises((InputError, FitError), match=message):
        fit(db, **options)
    assert column(db, "SELECT count(*) FROM models") == [0]


def test_speeches_in_the_file_are_split_by_date_go_stale_and_refit(simulated):
    db = simulated
    held = "SELECT min(date) + 5 FROM rollcalls GROUP BY session ORDER BY session"
    for session, date in zip("12", column(db, held), strict=True):
        seated = f"FROM service WHERE chamber = 'senate' AND session = '{session}'"
        senators = db.sql(seated).df().legislator_id
        made = simulate_speeches(dict(zip(senators, TRUTH, strict=False)), 6 * int(session), 60)
        made = made.to_pandas()
        db.import_tables({"documents": made.assign(doc_id=made.doc_id + f"/{session}", date=date)})
    family = db.fit_text_ideal_points("f", per="session", topics=4).df()
    assert (list(family.n_legislators), list(family.n_documents)) == ([20, 20], [120, 240])
    for view in ("legislator_scores", "seated_points"):
        assert column(db, f"SELECT DISTINCT chamber FROM {view}") == ["senate"]
    db.execute("UPDATE documents SET text = 'wage10' WHERE doc_id LIKE '%-0/2'")
    db.check_models()
    assert column(db, "SELECT stale FROM models ORDER BY name") == [False, True]
    assert list(db.refit().df().name) == [family.name[1]]


def test_given_speeches_keep_to_their_session(simulated):
    db, seated = simulated, "SELECT legislator_id FROM service WHERE chamber = 'senate'"
    senators = column(db, f"{seated} AND session = '2'")
    made = simulate_speeches(dict(zip(senators, TRUTH, strict=False)), 6, 60).to_pandas()
    days = column(db, "SELECT min(date) + 5 FROM rollcalls GROUP BY session ORDER BY session")
    both = pd.concat(made.assign(doc_id=made.doc_id + f"/{day}", date=day) for day in days)
    fit(db, documents=both, authors=both[["doc_id", "legislator_id"]], session="2", topics=4)
    stayed = (
        f"SELECT n_documents FROM text_authors WHERE legislator_id IN ({seated} AND session = '1')"
    )
    assert set(column(db, stayed)) == {6}
    spelled = both.assign(date=[f"{day:%m/%d/%Y}" for day in both.date])
    with pytest.raises(InputError, match="Write it as YYYY-MM-DD"):
        fit(db, documents=spelled, session="2")


def test_the_shell_views_plots_report_and_export_work(tmp_path):
    path, table = tmp_path / "s.duckdb", tmp_path / "speeches.csv"
    SPEECHES.to_csv(table, index=False)
    rng = np.random.default_rng(0)
    votes = simulate_votes(TRUTH.to_numpy(), rng.normal(0, 2, 100), rng.normal(size=100))
    with legisdb.connect(path) as db:
        db.import_tables({"legislators": PEOPLE})
    flags = "--name", "m", "--documents", table, "--topics", 8, "--positive", "R"
    run("fit", path, "text_ideal_points", *flags)
    assert "fit_ideal_points" in refusal("plot", path, "speech", "-o", tmp_path / "s.png")
    with legisdb.connect(path) as db:
        db.fit_ideal_points("voted", votes=votes)
        assert column(db, "SELECT positive_party FROM polarisation WHERE model = 'm'") == ["R"]
        unvoted = (
            "SELECT DISTINCT (n_votes, percent_correct, gmp) FROM member_fit WHERE model = 'm'"
        )
        assert column(db, unvoted) == [(0, None, None)]
        drawn = pictures.points(plots.speech_and_votes(db))
        both = zip(points(db, "voted").estimate, points(db).estimate, strict=True)
        assert sorted(drawn) == sorted(both)
        assert len(pictures.points(plots.ideal_points(db, "m"))) == 40
        placed = db.place_authors("m", FEW).fetchall()
    run("export", path, tmp_path / "copy.duckdb", "--models", "m")
    with legisdb.connect(tmp_path / "copy.duckdb") as db:
        assert db.place_authors("m", FEW).fetchall() == placed


@pytest.mark.slow
def test_the_114th_senates_speeches_agree_with_its_votes(db, shared):
    folder = shared / "speeches" / "senate_114"
    db.import_tables({"legislators": pd.read_parquet(folder / "legislators.parquet")})
    db.fit_ideal_points("voted", votes=folder / "votes.parquet")
    given = {name: folder / f"{name}.parquet" for name in ("counts", "authors")}
    assert fit(db, topics=50, **given).estimate.corr(points(db, "voted").estimate) > 0.88
