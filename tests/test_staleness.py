"""An import and a bare refit read only some models' input, and must find what check_models does."""

import random
import shutil

import pandas as pd
import pyarrow as pa
import pytest

import legisdb
from legisdb.simulate import simulate

STATES, SESSIONS = ("aa", "bb"), ("1", "2", "3")
MOTION = "aa:senate7-2"
MARKS = """
SELECT name, stale IS true FROM models
UNION SELECT evaluation, stale IS true FROM evaluations
ORDER BY ALL
"""


def any_row(db, table, rng, where="true"):
    rows = db.sql(f"FROM {table} WHERE {where} ORDER BY ALL").to_arrow_table()
    return rows.slice(rng.randrange(len(rows)), 1).to_pylist()[0]


def other_party(row):
    return "R" if row["party"] == "D" else "D"


def later_roll_call(db, rng):
    old = any_row(db, "rollcalls", rng)
    days = pd.Timedelta(days=rng.choice([-900, -1, 1, 900]))
    new = {key: old[key] for key in ("legislature", "session", "chamber", "bill_id")}
    new |= {"rollcall_id": f"new{rng.random()}", "date": old["date"] + days, "question": "Passage"}
    new["bill_id"] = rng.choice([new["bill_id"], any_row(db, "bills", rng)["bill_id"]])
    votes = db.sql(f"FROM votes WHERE rollcall_id = '{old['rollcall_id']}'").df()
    return {"rollcalls": [new], "votes": votes.assign(rollcall_id=new["rollcall_id"])}


def amendment(db, rng):
    link = {"rollcall_id": MOTION, "amendment_id": "a1"}
    return {
        "amendments": [{"amendment_id": "a1", "purpose": "Strike"}],
        "rollcall_amendments": [link],
    }


def changed(table, keys, column, value, where="true"):
    """A change to one column of one row."""

    def change(db, rng):
        row = any_row(db, table, rng, where)
        new = value(row) if callable(value) else value
        return {table: [{key: row[key] for key in keys.split()} | {column: new}]}

    return change


def new_version(db, rng):
    bill = any_row(db, "bills", rng, "legislature = 'bb'")
    return {"documents": [{"doc_id": "v2", "bill_id": bill["bill_id"], "text": "New"}]}


def given(table, **row):
    return lambda db, rng: {table: [row]}


# Where the one forecast is. No other model reads majorities or amendments.
FORECAST = {"legislature": "aa", "chamber": "senate"}
CHANGES = {
    "a vote": changed("votes", "rollcall_id legislator_id", "position", "nay", "position = 'yea'"),
    "a seat's party": changed(
        "service", "legislator_id legislature session chamber", "party", other_party
    ),
    "a party that service overrides": changed(
        "legislators", "legislator_id", "party", other_party, "party IS NOT NULL"
    ),
    "a guest's party": changed(
        "legislators", "legislator_id", "party", "G", "legislator_id LIKE '%guest'"
    ),
    "a text": changed("documents", "doc_id", "text", lambda row: row["text"] + " amended"),
    "a title": changed("bills", "bill_id", "title", "A new title"),
    "a bill's session": changed("bills", "bill_id", "session", "3", "bill_id LIKE 'bb:%-1'"),
    "a role": changed("sponsors", "bill_id legislator_id", "role", "cosponsor", "role = 'sponsor'"),
    "a venue": changed("rollcalls", "rollcall_id", "venue", "committee"),
    "a roll call's session": changed("rollcalls", "rollcall_id", "session", "2"),
    "a date": changed("rollcalls", "rollcall_id", "date", pd.Timestamp("2050-01-01")),
    "a new roll call": later_roll_call,
    "an amendment": amendment,
    "a majority": given("stated_majorities", **FORECAST, session="2", majority="G"),
    "a chamber's rule": given("chambers", **FORECAST, seats=900, requires="2/3"),
    "a new version": new_version,
    "a provisional id is another's": given(
        "legislator_ids", legislator_id="a guest", scheme="icpsr", id="7"
    ),
}
# A forecast reads its chamber's rule when it predicts, and not when it is fitted.
HARMLESS = {"a party that service overrides", "a chamber's rule"}


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    """Two legislatures of three sessions, with models of every reach."""
    path = tmp_path_factory.mktemp("staleness") / "fitted.duckdb"
    with legisdb.connect(path) as db:
        for seed, state in enumerate(STATES):
            seats = {"house": 14, "senate": 12}
            tables = simulate(chambers=seats, sessions=3, bills=40, words=25, seed=seed)
            tables = {
                name: rows.drop_columns({"legislature"} & set(rows.column_names))
                for name, rows in tables.items()
            }
            db.import_tables(tables, legislature=state)
        # Members with no service, whose party is the one in legislators.
        db.import_tables(
            {
                "votes": db.sql("""
                    SELECT rollcall_id, if(session = '1', 'icpsr:7', 'a guest') AS legislator_id,
                        if(hash(rollcall_id) % 2 = 0, 'yea', 'nay') AS position
                    FROM rollcalls WHERE legislature = 'bb' AND chamber = 'house' AND session < '3'
                """).df()
            }
        )
        db.execute("""
            CREATE VIEW longest AS
            SELECT doc_id, length(text) AS score FROM documents WHERE doc_id LIKE 'bb:%-3'
        """)
        db.execute("UPDATE rollcalls SET is_passage = false WHERE rollcall_id = ?", [MOTION])
        db.fit_ideal_points("each", per=["session", "chamber"], se=False)
        db.fit_ideal_points("pooled", legislature="aa", chamber="house", se=False)
        db.fit_vote_model("yea", method="yea", per="session")
        db.fit_vote_model("forecast", legislature="aa", session="2", chamber="senate")
        db.fit_scaling("fish", method="wordfish", legislature="bb", per="session")
        db.fit_scaling("viewed", refs="longest", legislature="bb", session="3")
        db.fit_scaling("built", from_ideal_points="pooled", legislature="aa", session="1")
        db.evaluate("tried", method="yea", legislature="bb", session="2", n_folds=2)
        assert db.refit().fetchall() == []
    return path


@pytest.fixture
def copy(fitted, tmp_path):
    with legisdb.connect(shutil.copy(fitted, tmp_path)) as db:
        yield db


def apply(db, change, rng):
    tables = change(db, rng)
    frames = {n: pa.Table.from_pylist(r) if isinstance(r, list) else r for n, r in tables.items()}
    db.import_tables(frames, update=True)


def stale(db):
    return {name for name, is_stale in db.sql(MARKS).fetchall() if is_stale}


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "change"), list(enumerate(CHANGES)))
def test_an_import_marks_what_reading_everything_would(copy, seed, change):
    apply(copy, CHANGES[change], random.Random(seed))
    marked = stale(copy)
    copy.check_models()
    assert marked == stale(copy)
    assert bool(marked) == (change not in HARMLESS)


@pytest.mark.slow
def test_refit_finds_edits_that_no_import_recorded(copy):
    for name in ("forecast", "built", "viewed"):
        copy.drop_model(name)
    copy.execute("""
        UPDATE votes SET position = if(position = 'yea', 'nay', 'yea')
        WHERE rollcall_id = 'aa:senate1-3';
        UPDATE documents SET text = text || ' amended' WHERE doc_id = 'bb:b1-3';
        UPDATE legislators SET party = 'G' WHERE legislator_id = 'a guest'
    """)
    refitted = {name for name, *_ in copy.refit().fetchall()}
    assert refitted >= {"each/aa/3/senate", "yea/aa/3", "fish/bb/3", "each/bb/2/house"}
    copy.check_models()
    assert stale(copy) == {"tried"}


def test_an_import_leaves_alone_the_models_of_other_sessions(simulated):
    simulated.fit_ideal_points("m", per=["session", "chamber"], se=False)
    simulated.execute("DELETE FROM votes WHERE rollcall_id IN ('senate5-1', 'house5-2')")
    vote = simulated.sql("FROM votes WHERE rollcall_id = 'senate1-2' AND position = 'yea'").df()
    simulated.import_tables({"votes": vote.assign(position="nay")}, update=True)
    assert stale(simulated) == {"m/simulated/2/senate"}
    assert [name for name, *_ in simulated.refit().fetchall()] == [
        "m/simulated/1/senate",
        "m/simulated/2/house",
        "m/simulated/2/senate",
    ]
    simulated.execute("UPDATE service SET party = 'G' WHERE session = '1' AND party = 'D'")
    assert len(simulated.refit()) == 2


def test_a_new_rule_of_passage_outdates_an_evaluations_tallies_and_not_the_model(db):
    db.import_tables(simulate(chambers={"house": 30}, bills=40, words=30, sessions=1))
    db.fit_vote_model("model")
    db.evaluate("evaluation", n_folds=2)
    db.check_models()
    assert db.sql(MARKS).fetchall() == [("evaluation", False), ("model", False)]
    rule = {"legislature": ["simulated"], "chamber": ["house"], "requires": ["3/4 of seats"]}
    db.import_tables({"chambers": rule})
    assert db.sql(MARKS).fetchall() == [("evaluation", True), ("model", False)]
