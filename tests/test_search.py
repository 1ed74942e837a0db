"""search_texts against an independent BM25, and on texts as legislatures print them."""

import json
import re

import bm25s
import pandas as pd
import pytest
from commands import refusal, run
from databases import blank
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import legisdb
from legisdb import InputError

TEXTS = {
    "wage": "Raise the Minimum Wage, and tax tips.",
    "apart": "A wage above the minimum",
    "printed": "1 An Act to set a higher mini-\n2 mum wage for the staff of a political\n"
    "3 subdivision, and a cost-effective plan",
    "taxes": "The veteran's taxes and taxation",
    "french": "L’emploi d'abord",
    "han": "提高最低工资。减税",
    "empty": None,
}


def frame(texts):
    return pd.DataFrame({"doc_id": list(texts), "text": pd.array(list(texts.values()), "string")})


def ids(rows):
    return {row[0] for row in rows.fetchall()}


@pytest.fixture(scope="module")
def small():
    with blank() as db:
        db.register("texts", frame(TEXTS))
        db.sql("INSERT INTO documents BY NAME FROM texts")
        yield db


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("minimum wage", "wage apart printed"),
        ('"minimum wage"', "wage printed"),
        ("“minimum wage” veteran", "wage printed"),
        ('"minimum wage', "wage printed"),
        ('"political subdivision"', "printed"),
        ('"cost effective"', "printed"),
        ('"wage and tax"', "wage"),
        ('"minimum a" OR "tips a" OR "minimum l"', ""),
        ("tax", "wage"),
        ("tax*", "wage taxes"),
        ('"veteran\'s tax*"', "taxes"),
        ("wage -tips", "apart printed"),
        ('wage NOT "minimum wage"', "apart"),
        ("+tips wage", "wage"),
        ("wage AND staff", "printed"),
        ('"tax tips" OR "a wage"', "wage apart"),
        ("emploi", "french"),
        ("最低工资", "han"),
        ("'; DROP TABLE documents; --", ""),
    ],
)
def test_queries(small, query, expected):
    assert ids(small.sql("FROM search_texts(?)", [query])) == set(expected.split())


@pytest.mark.parametrize("query", ["", "*", '""', "-wage", "AND"])
def test_a_query_needs_a_word(small, query):
    with pytest.raises(InputError, match="no word to look for"):
        small.search_texts(query)


def test_lemmas_match_other_forms(small):
    assert ids(small.search_texts("taxes", lemmatize=True)) == {"wage", "taxes"}


@given(
    st.lists(st.lists(st.sampled_from("abcde"), min_size=1, max_size=30), min_size=2, max_size=8)
)
def test_scores_are_those_of_bm25s(small, texts):
    texts[0] += ["a", "b"]
    peer = bm25s.BM25(k1=1.2, b=0.75, method="lucene")
    peer.index(texts, show_progress=False)
    expected = 2.2 * peer.get_scores(["a", "b"])  # it leaves out the constant k1 + 1
    found = small.search_texts("a b", documents=frame(dict(enumerate(map(" ".join, texts))))).df()
    assert found.score.is_monotonic_decreasing
    scores = dict(zip(found.doc_id.astype(int), found.score, strict=True))
    assert scores == approx({i: score for i, score in enumerate(expected) if score}, rel=1e-5)


def test_a_snippet_shows_the_most_of_the_query_as_written(small):
    filler = "Ça et là — cost-effective ½ words; " * 20
    texts = {"a": f"A wage. {filler}The Minimum\n Wage is $7.25. {filler}", "b": "Wage, briefly."}
    found = small.search_texts("minimum wage", documents=frame(texts)).df()
    assert re.fullmatch(r"… .{20,60} The Minimum Wage is \$7\.25\. .{50,120} …", found.snippet[0])
    assert found.snippet[1] == "Wage, briefly."


def test_every_edit_is_seen(db):
    db.sql("INSERT INTO documents (doc_id, text) VALUES ('a', 'cats'), ('b', 'dogs')")
    for change, expected in [
        ("SELECT 1", {"a"}),
        ("UPDATE documents SET text = 'cats' WHERE doc_id = 'b'", {"a", "b"}),
        ("UPDATE documents SET text = 'rats' WHERE doc_id = 'a'", {"b"}),
        ("UPDATE documents SET doc_id = 'c' WHERE doc_id = 'b'", {"c"}),
        ("DELETE FROM documents WHERE doc_id = 'c'", set()),
    ]:
        db.sql(change)
        assert ids(db.search_texts("cats")) == expected


def test_bills_and_speeches_by_legislature_and_session(db):
    db.sql("""
        INSERT INTO bills (bill_id, legislature, session, introduced) VALUES
            ('b1', 'x', '1', '2001-01-05'), ('b2', 'x', '2', '2003-01-05'), ('b3', 'y', '9', NULL);
        INSERT INTO service (legislator_id, legislature, session) VALUES
            ('long', 'x', '1'), ('long', 'x', '2'), ('brief', 'y', '8');
        INSERT INTO documents (doc_id, bill_id, legislator_id, date) VALUES
            ('b1', 'b1', NULL, NULL), ('b2', 'b2', NULL, NULL), ('b3', 'b3', NULL, NULL),
            ('s1', NULL, 'long', '2002-06-01'), ('s2', NULL, 'long', '2003-06-01'),
            ('undated', NULL, 'long', NULL), ('s3', NULL, 'brief', NULL),
            ('loose', NULL, NULL, NULL);
        UPDATE documents SET text = 'tax'
    """)
    assert len(db.search_texts("tax")) == 8
    assert len(db.search_texts("tax", top=3)) == 3
    assert ids(db.search_texts("tax", legislature="x")) == {"b1", "b2", "s1", "s2", "undated"}
    assert ids(db.search_texts("tax", session="2")) == {"b2", "s2"}
    assert ids(db.search_texts("tax", session=["8", "9"])) == {"b3", "s3"}
    with pytest.raises(InputError, match="no session '7'"):
        db.search_texts("tax", session="7")


def test_the_shell_searches_without_writing(tmp_path):
    with legisdb.connect(path := tmp_path / "a.duckdb") as db:
        db.import_tables({"documents": frame(TEXTS)})
    before = path.read_bytes()
    (row,) = json.loads(run("search", path, '"minimum wage" -staff', "--format", "json"))
    assert (row["doc_id"], row["snippet"]) == ("wage", TEXTS["wage"])
    assert path.read_bytes() == before
    assert "no word" in refusal("search", path, "?")


@pytest.mark.parametrize("phrase", ["political subdivision", "health and human services"])
def test_line_numbers_hide_no_phrase_in_north_dakota(db, shared, phrase):
    texts = pd.read_parquet(shared / "north_dakota_2025" / "tables" / "documents.parquet")
    held = texts.text.str.contains(phrase.replace(" ", r" (?:\d+ )?"), case=False)
    assert held.sum() > texts.text.str.contains(phrase, case=False).sum()
    found = db.search_texts(f'"{phrase}*"', documents=texts, top=len(texts))
    assert ids(found) == set(texts.doc_id[held])
