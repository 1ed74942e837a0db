"""The report on every kind of model, and on real records."""

import re
from itertools import chain

import pandas as pd
import pytest
from browsing import PHONE, cells, column, opened, search, visit
from commands import copy_demo, demo_folder, run
from databases import add_columns

import legisdb
from legisdb import plots, sql
from legisdb.simulate import simulate_speeches

BROKEN = re.compile(r"\b(NaN|undefined|null|Infinity)\b|\[object")


def one(db, query):
    return db.sql(query).fetchall()[0]


def crawl(page):
    """Follow the links, to a few pages of each sort and every model's. Gives each page's words."""
    seen, waiting, taken = {}, ["", "members", "rollcalls", "bills", "models"], []
    while waiting:
        address = waiting.pop(0)
        kind = re.split("[/?]", address)[0]
        if address in seen or (kind not in ("model", "evaluation") and taken.count(kind) >= 4):
            continue
        taken.append(kind)
        seen[address] = words = visit(page, address)
        assert not BROKEN.search(words + page.inner_html("main")), address
        assert "Not in this report" not in words, address
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), address
        waiting += page.eval_on_selector_all("main a", "all => all.map(a => a.hash.slice(2))")
    return seen


def test_the_demo_tells_a_fit_from_a_forecast(browser):
    with legisdb.connect(demo_folder() / "demo.duckdb", read_only=True) as db:
        accuracy, n_votes = one(
            db, "SELECT accuracy, n_votes FROM evaluations ORDER BY is_baseline"
        )
        (fitted,) = one(db, "SELECT percent_correct FROM model_fit WHERE model = 'bills'")
        members, rollcalls = one(db, "SELECT n_legislators, n_rollcalls FROM models ORDER BY name")
    with opened(browser, demo_folder() / "demo.html") as page:
        assert "This legislature is simulated" in visit(page)
        words = visit(page, "model", "bills")
        assert "heldout tests the method forecast. It held out" in words
        assert f"It called {accuracy:.1%} of {n_votes:,} members’ votes rightly" in words
        assert f"{fitted:.1f}%" not in words
        assert f"1–20 of {members:,} " in words and f"1–10 of {rollcalls:,} " in words
        assert "It is not the accuracy of a forecast." in visit(page, "model", "house")


def test_a_far_wing_is_marked_in_every_model_and_a_stale_model_everywhere(
    browser, simulated, tmp_path
):
    db = simulated
    db.fit_ideal_points("a", chamber="house", session="2")
    db.fit_ideal_points("b", chamber="house")
    central = "SELECT legislator_id, name FROM legislator_scores ORDER BY model, abs(estimate)"
    member, name = one(db, central)
    db.execute(
        "UPDATE ideal_points SET far_wing = true WHERE model = 'b' AND legislator_id = ?",
        [member],
    )
    db.execute("DELETE FROM votes WHERE rollcall_id = 'house1-1'")
    with opened(browser, plots.report(db, tmp_path / "r.html")) as page:
        assert f"† {name}: often votes against large majorities" in visit(page)
        assert "b stale places" in visit(page) and "a stale" not in visit(page)
        words = visit(page, "member", member)
        assert "may be no moderate" in words and "counting from" not in words
        assert "Stale: its input has changed" in visit(page, "model", "b")


def test_a_file_of_texts_alone(browser, db, tmp_path):
    texts = {"left": "tax tax wage", "right": "army army tax", "new": "wage wage tax army"}
    db.import_tables({"documents": pd.DataFrame({"doc_id": texts.keys(), "text": texts.values()})})
    db.fit_scaling("w", refs=pd.DataFrame({"doc_id": ["left", "right"], "score": [-1, 1]}))
    with opened(browser, plots.report(db, tmp_path / "r.html")) as page:
        assert "The file has 3 texts" in visit(page)
        assert page.locator("text.name").all_text_contents() == ["left", "new", "right"]
        assert search(page, "new") == "1 score of a text"
        assert page.locator("path.hit").count() == 1
        visit(page, "model", "w")
        assert column(page, "Negative end", "Negative end") == ["wage", "tax"]


@pytest.fixture(scope="module")
def every_kind(tmp_path_factory):
    with legisdb.connect(copy_demo(tmp_path_factory.mktemp("kinds"))) as db:
        senators = db.sql("SELECT legislator_id, estimate FROM ideal_points WHERE model = 'senate'")
        db.import_tables({"documents": simulate_speeches(dict(senators.fetchall()), 20, 60)})
        db.sql("""
            CALL fit_ideal_points('plane', chamber := 'house', session := '2', dims := 2);
            CALL fit_ideal_points('moving', chamber := 'senate', dynamic := true, by_party := true);
            CALL fit_ideal_points('ends', chamber := 'senate', shape := 'unfolding');
            CALL fit_ideal_points('issues', chamber := 'senate', issues := 'subject');
            CALL fit_text_ideal_points('spoken', topics := 4);
            CALL fit_vote_model('ridge', method := 'ridge', session := '2');
            CALL fit_vote_model('logit', method := 'party_logit', session := '2');
            CALL fit_vote_model('iptm', method := 'iptm', session := '2', topics := 4);
            CALL evaluate('later', method := 'yea', session := '2', split := 'forward');
            CALL fit_bill_model('moves', session := '1');
            CALL evaluate('fates', method := 'bills');
            CALL fit_scaling('ws', session := '2', from_discrimination := 'ridge');
            CALL fit_scaling('fish', session := '2', method := 'wordfish');
            CREATE TABLE labels AS SELECT bill_id AS doc_id, subject AS class FROM bills
            WHERE session = '2' AND subject IN ('labor', 'border') AND bill_id LIKE 'b%';
            CALL fit_scaling('bayes', session := '2', method := 'naive_bayes', labels := 'labels');
            INSERT INTO bills (bill_id, legislature, session, bill_type, number, title, introduced)
            SELECT 'open', legislature, '3', bill_type, '1', title, current_date FROM bills LIMIT 1;
            INSERT INTO actions VALUES ('open', current_date, 'house', 'introduced', NULL);
        """)
        # A user's extra columns may have any name, ours included.
        names = {*chain(*sql.tables().values()), "n", "body", "body_key", "place", "member", "bill"}
        widened = "legislators", "service", "bills", "documents", "rollcalls", "votes"
        add_columns(db, widened, names, "DATE")
        yield db


@pytest.mark.slow
def test_every_kind_of_model_is_shown(browser, every_kind, tmp_path):
    db = every_kind
    (p,) = one(db, "SELECT p_passed FROM predict_bills('moves', bills := ['open'])")
    (r,) = one(
        db,
        """SELECT corr(a.estimate, b.estimate) FROM ideal_points a JOIN ideal_points b
        USING (legislator_id) WHERE a.model = 'spoken' AND b.model = 'ends'""",
    )
    wanted = {
        "model/plane": "The first two dimensions",
        "model/moving": "the two largest parties’ medians",
        "model/ends": "allowing the two ends to vote together",
        "model/issues": "Positions by issue",
        "model/spoken": f"The correlation is {r:.2f}",
        "model/iptm": one(db, "SELECT top_terms FROM topics ORDER BY topic")[0],
        "model/ridge": "no test of its method",
        "model/logit": "goes with that party’s yeas",
        "model/moves": "sponsor: ",
        "model/ws": "Word score",
        "model/fish": "Where texts stand",
        "model/bayes": "Texts in each class",
        "evaluation/later": "a calendar quarter at a time",
        "evaluation/fates": "from earlier sessions alone",
    }
    with opened(browser, plots.report(db, tmp_path / "r.html"), **PHONE) as page:
        seen = crawl(page)
        assert {at: words for at, words in wanted.items() if words not in seen[at]} == {}
        assert f"Passes its chamber {p:.0%}" in visit(page, "bill", "open")
        visit(page, "model", "bayes")
        assert "wage" in column(page, "labor", "labor")


@pytest.mark.slow
def test_an_export_without_votes(browser, tmp_path):
    run("export", demo_folder() / "demo.duckdb", tmp_path / "small.duckdb")
    run("report", tmp_path / "small.duckdb", "-o", tmp_path / "r.html")
    with opened(browser, tmp_path / "r.html") as page:
        seen = crawl(page)
        assert "where members stand" in seen[""] and "The parties split" not in seen[""]
        assert "no members’ votes" in visit(page, "rollcall", "house1-2")


@pytest.mark.slow
def test_one_congress_with_all_its_bills(browser, shared, congress, tmp_path):
    congress.import_files(sorted((shared / "congress_introduced" / "tables").glob("[!d]*.parquet")))
    path = plots.report(congress, tmp_path / "r.html", session=111)
    assert path.stat().st_size < 10e6
    with opened(browser, path) as page:
        words = crawl(page)[""]
        # The 111th Congress made 383 public laws and 2 private ones.
        assert "13,675 bills and resolutions" in words and "385 bills became law" in words
        search(page, "H.R. 3590")
        assert cells(page, "Bills found")[0]["Sponsor"] == "Charles B. Rangel"
        words = visit(page, "rollcall", "s396-111.2009")
        assert "60–39" in words
        assert [row["Not voting"] for row in cells(page, "By party")][:2] == ["0", "1"]
        assert "needed 60 yeas" in visit(page, "rollcall", "s395-111.2009")
        assert "voted on 696 of 696 floor votes" in visit(page, "member", "C001035")
