"""Fitted ideal points and discriminations as reference scores, in a simulated legislature."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import special

from legisdb import InputError

MEMBERS, BILLS = 40, 60


@pytest.fixture
def legislature(db):
    """Members speak as they vote, and a bill is worded as it divides them. Gives the truth."""
    rng = np.random.default_rng(0)
    ideal, slant = np.linspace(-1.7, 1.7, MEMBERS), rng.normal(0, 2, BILLS)
    words, loadings = [f"w{j}" for j in range(50)], rng.normal(0, 0.5, 50)

    def text(position):
        return " ".join(rng.choice(words, 400, p=special.softmax(position * loadings)))

    members, bills = [f"m{i:02}" for i in range(MEMBERS)], [f"b{j:02}" for j in range(BILLS)]
    yea = rng.random((BILLS, MEMBERS)) < special.expit(np.outer(slant, ideal))
    sessions = np.repeat(["1", "2"], BILLS // 2)
    tables = {
        "legislators": {"legislator_id": members, "party": np.where(ideal > 0, "R", "D")},
        "bills": {"bill_id": bills, "session": sessions},
        "sponsors": {
            "bill_id": "b00",
            "legislator_id": members[:2],
            "role": ["sponsor", "cosponsor"],
        },
        "documents": {
            "doc_id": members + bills,
            "text": [text(x) for x in [*ideal, *slant / 2]],
            "legislator_id": members + [None] * BILLS,
            "bill_id": [None] * MEMBERS + bills,
        },
        "rollcalls": {"rollcall_id": bills, "bill_id": bills, "doc_id": bills, "session": sessions},
        "votes": {
            "rollcall_id": np.repeat(bills, MEMBERS),
            "legislator_id": members * BILLS,
            "position": np.where(yea.ravel(), "yea", "nay"),
        },
    }
    for name, columns in tables.items():
        db.register("given", pd.DataFrame(columns))
        db.execute(f"INSERT INTO {name} BY NAME FROM given")
    db.execute(
        "CREATE VIEW even AS SELECT doc_id, text FROM documents WHERE doc_id[3]::INT % 2 = 0"
    )
    db.execute("CREATE VIEW odd AS FROM documents ANTI JOIN even USING (doc_id)")
    db.fit_ideal_points("ip")
    return pd.Series([*ideal, *slant], members + bills)


@pytest.mark.parametrize(("source", "prefix"), [("ideal_points", "m"), ("discrimination", "b")])
def test_held_out_texts_track_the_truth(db, legislature, source, prefix):
    db.sql(f"CALL fit_scaling('ws', documents := 'even', from_{source} := 'ip')")
    found = db.score_texts("ws", "odd").filter(f"doc_id LIKE '{prefix}%'").df()
    assert np.corrcoef(found.score, legislature[found.doc_id])[0, 1] > 0.95
    assert not db.check_models().df().stale.any()
    db.fit_ideal_points("ip", positive="D", replace=True)
    assert db.check_models().df().set_index("name").stale["ws"]


def test_a_text_takes_its_speakers_or_else_its_sponsors_ideal_point(db, legislature):
    points = dict(db.sql("SELECT legislator_id, estimate FROM ideal_points").fetchall())
    assert dict(db.sql("FROM ideal_point_refs('ip')").fetchall()) == points | {"b00": points["m00"]}
    db.fit_ideal_points("moving", dynamic=True)
    moving = db.sql("FROM ideal_points WHERE model = 'moving' AND legislator_id = 'm00'").df()
    found = dict(db.sql("FROM ideal_point_refs('moving')").fetchall())
    assert found["b00"] == moving.set_index("session").estimate["1"]
    assert found["m00"] == approx(moving.estimate.mean())


def test_the_bridge_is_one_statement_in_plain_sql_too(db, legislature):
    db.build_vocabulary("words", preset="all")
    plain = db.sql("""
        WITH refs AS (FROM discrimination_refs('ip')) FROM text_scores('ngram_counts', 'refs')
    """).df()
    assert list(plain.score) == approx(list(db.scale_texts(from_discrimination="ip").df().score))


def test_an_empty_reference_is_dropped_and_listed(db, legislature):
    db.execute("UPDATE documents SET text = NULL WHERE doc_id = 'm03'")
    db.fit_scaling("ws", from_ideal_points="ip")
    found = db.sql("SELECT id, reason FROM dropped WHERE model = 'ws'").fetchall()
    assert found == [("m03", "a reference with no words")]
    with pytest.raises(InputError, match="dim 2"):
        db.fit_scaling("other", from_ideal_points="ip", dim=2)


def test_one_model_for_each_session(db, legislature):
    db.execute("CREATE TABLE refs AS FROM discrimination_refs('ip')")
    fitted = db.fit_scaling("ws", refs="refs", per="session").df()
    assert list(zip(fitted.name, fitted.n_documents, strict=True)) == [("ws/1", 30), ("ws/2", 30)]
    assert fitted.n_dropped.sum() == len(db.sql("FROM refs").fetchall())
    db.execute("UPDATE documents SET text = 'w1' WHERE doc_id = 'b59'")
    assert list(db.check_models().df().stale) == [False, False, True]
    again = db.fit_scaling("ws", refs="refs", per="session").df()
    assert list(again.note.str.startswith("Up to date")) == [True, False]
