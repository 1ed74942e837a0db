"""shared_passages, on simulated texts with planted passages."""

import textwrap
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from databases import blank
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from legisdb import InputError


def words(name, n):
    return [f"{name}{i}" for i in range(n)]


def frame(texts, **columns):
    joined = [text if isinstance(text, str) else " ".join(text) for text in texts.values()]
    return pd.DataFrame({"doc_id": list(texts), "text": joined, **columns})


def pairs(db, texts, **options):
    return {row[:2] for row in db.shared_passages(documents=texts, **options).fetchall()}


def test_a_passage_is_given_as_each_text_writes_it(db):
    copied = " ".join(words("w", 28))
    texts = {
        "b": f"Before, “Start {copied} end.” After it.",
        "a": f"x START\n{copied}; END y",
        "c": "",
    }
    found = db.shared_passages(documents=frame(texts)).fetchall()
    assert found == [
        (
            "a",
            "b",
            30,
            approx(30 / 32),
            f"START {copied}; END",
            f"“Start {copied} end.”",
            None,
            None,
        )
    ]
    assert pairs(db, frame(texts), min_words=30) == {("a", "b")}
    assert pairs(db, frame(texts), min_words=31) == set()


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=4, max_size=4))
def test_edits_leave_one_passage_of_the_words_that_match(reused, edits):
    source, copy = words("w", 12), words("w", 12)
    for k, (removed, added) in enumerate(edits):
        source += words(f"old{k}x", removed) + words(f"kept{k}x", 8)
        copy += words(f"new{k}x", added) + words(f"kept{k}x", 8)
    texts = {"a": words("a", 30) + source, "b": copy + words("b", 50)}
    assert reused.shared_passages(documents=frame(texts)).df().n_words.tolist() == [44]


@pytest.mark.parametrize("separator", ["\n", " "])
def test_layout_is_no_edit(db, separator):
    text = " ".join(words("word", 80)) + " unemployment"
    lines = textwrap.wrap(text.upper().replace("UNEMP", "UN- EMP"), 60)
    printed = separator.join(f"{n} {line}" for n, line in enumerate(lines, 1))
    (row,) = db.shared_passages(documents=frame({"a": text, "b": printed})).fetchall()
    assert row[2:4] == (81, 1)


def test_moved_passages_are_rows_of_their_own_with_one_share(db):
    one, two = words("one", 40), words("two", 30)
    texts = {"a": one + words("a", 30) + two + one, "b": two + words("b", 30) + one}
    found = db.shared_passages(documents=frame(texts)).df()
    assert found.n_words.tolist() == [40, 40, 30]
    assert found.share.tolist() == approx([110 / 140] * 3)


def test_boilerplate_is_neither_found_nor_counted(db):
    clause, copied = words("enact", 60), words("w", 30)
    texts = {f"t{i:02}": clause + copied * (i < 2) + words(f"own{i}x", 40) for i in range(30)}
    (row,) = db.shared_passages(documents=frame(texts)).fetchall()
    assert row[:5] == ("t00", "t01", 30, approx(30 / 70), " ".join(copied))
    assert len(pairs(db, frame(texts), max_bills=30)) == 30 * 29 / 2


def test_a_model_bill_in_many_legislatures_is_not_boilerplate(db):
    texts = {f"t{i:02}": words(f"own{i}x", 20) + words("model", 50) for i in range(30)}
    placed = frame(texts, legislature=[f"state{i // 2}" for i in range(30)])
    assert pairs(db, placed) == set(combinations(texts, 2))
    assert len(pairs(db, placed, across="legislatures")) == 30 * 28 / 2
    assert pairs(db, placed, legislature="state1") == {("t02", "t03")}
    with pytest.raises(InputError, match="not known to be of different sessions"):
        pairs(db, frame(texts), across="sessions")


def test_versions_of_a_bill_count_once_and_are_not_paired(db):
    texts = {f"t{i:02}": words("w", 40) for i in range(15)}
    found = pairs(db, frame(texts, bill_id=["a"] * 14 + ["b"]))
    assert found == {(f"t{i:02}", "t14") for i in range(14)}


def test_texts_of_one_repeated_word_or_of_none(db):
    assert (
        db.shared_passages(documents=frame({"a": "0 " * 50_000, "b": "0 " * 50_000})).df().share[0]
        == 1
    )
    assert pairs(db, frame({"a": "", "b": "?"})) == set()


def test_planted_passages_and_no_others_are_found_whatever_the_order_or_threads(db):
    rng = np.random.default_rng(0)
    texts = {f"t{i:03}": [f"w{n}" for n in rng.zipf(1.2, 400) % 5000] for i in range(200)}
    planted = list(zip(list(texts)[::4], list(texts)[1::4], strict=True))
    for source, target in planted:
        copy = np.array(texts[source][100:160], object)
        copy[rng.choice(60, 3, replace=False)] = "changed"
        texts[target][200:200] = copy
    found = db.shared_passages(documents=frame(texts)).fetchall()
    assert sorted(row[:2] for row in found) == planted
    with blank(threads=1) as other:
        assert other.shared_passages(documents=frame(texts)[::-1]).fetchall() == found
