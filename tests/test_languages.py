"""Stop words, elisions, line numbers and broken words."""

import json
import textwrap

import pandas as pd
import pytest
from commands import run
from hypothesis import given
from hypothesis import strategies as st
from terms import counts

from legisdb import InputError

BILL = (
    "An organization whose license is suspended under subsection 2 of section 53-06.1 may not "
    "conduct raffles for 3 years. The attorney general shall report to each political subdivision "
    "on the number of permits, and may adopt rules for the use of net proceeds by a veterans club "
    "or a volunteer fire department. A city with fewer than 500 residents is exempt from the fee. "
) * 3


def words(db, text, **options):
    return set(counts(db, [text], **options)[0])


def printed(text, width, page, separator):
    lines, out = textwrap.wrap(text, width, break_on_hyphens=False), ["Tenth Assembly"]
    for number, first in enumerate(range(0, len(lines), page), 1):
        out += ["Tenth Assembly"] * (number > 1)
        out += [f"{n} {line}" for n, line in enumerate(lines[first : first + page], 1)]
        out.append(f"Page No. {number} 25.0810")
    return separator.join(out)


@pytest.mark.parametrize(
    ("options", "text", "kept"),
    [
        (
            {"language": "fr"},
            "L’emploi et l'égalité, jusqu'à aujourd'hui",
            "emploi égalité aujourd'hui",
        ),
        ({"stop_words": "french"}, "le droit de l'État", "droit état"),
        ({"language": "fr-CA", "stop_words": []}, "de l'eau", "de l eau"),
        ({"language": "fr", "stop_words": ["eau"]}, "de l'eau", "de l"),
        ({"language": "Italian"}, "il lavoro dell'impresa", "lavoro impresa"),
        ({"language": "es"}, "el empleo y el estado", "empleo"),
        ({"language": "en"}, "the state's right to work", "state's right work"),
        ({"language": "tr"}, "İşçi ve vergi", "işçi vergi"),
        ({"stop_words": ["french", "the"]}, "the french de", "de"),
        ({}, "the o'clock l'eau", "the o'clock l'eau"),
    ],
)
def test_a_language_brings_stop_words_and_elisions(db, options, text, kept):
    assert words(db, text, **options) == set(kept.split())


def test_an_unknown_language_is_refused(db):
    with pytest.raises(InputError, match=r"'frnech'.*french"):
        words(db, "le droit", language="frnech")
    with pytest.raises(InputError, match="'swahili', which is neither a language"):
        words(db, "na kwa", stop_words="swahili")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("end unem-\nployment", "end unemployment"),
        ("end unem- \r\n   ployment", "end unemployment"),
        ("end unem- ployment", "end unemployment"),
        ("end unem-\n12 ployment", "end unemployment"),
        ("END UNEM‐\nPLOYMENT", "end unemployment"),
        ("Kowal\u00ad\nczyk", "kowalczyk"),
        ("Arbeitslo-\nsigkeit", "arbeitslosigkeit"),
        ("service-\nconnected", "service-connected"),
        ("anti-\nAmerican", "anti-american"),
        ("re-\ncover re-cover", "re-cover"),
        ("short- and long-term", "short and long-term"),
        ("short-\nand long-term", "short and long-term"),
        ("taxes -\nwages 1999-\n2000", "taxes wages 1999 2000"),
    ],
)
def test_broken_words_are_whole(db, text, expected):
    assert words(db, text) == set(expected.split())


@given(width=st.integers(50, 100), page=st.integers(5, 9), separator=st.sampled_from(["\n", " "]))
def test_a_printed_bill_counts_as_the_plain_one(reused, width, page, separator):
    plain, found = counts(reused, [f"Tenth Assembly {BILL}", printed(BILL, width, page, separator)])
    assert found == plain


@pytest.mark.parametrize(
    "text",
    [
        "Article 1 All are born equal. Article 2 None may be enslaved. Article 3 All may vote.",
        "The fee is due in 1 2 3 4 5 or 6 instalments",
        BILL,
    ],
)
def test_other_numbers_stay(db, text):
    assert counts(db, [text]) == counts(db, [text], clean_text=False)


def test_the_shell_scales_french(tmp_path):
    texts = {
        "left": "l’école et l'hôpital",
        "right": "l'armée et l’ordre",
        "new": "une école d’État",
    }
    for name, text in texts.items():
        (tmp_path / f"{name}.txt").write_text(text, encoding="utf-8")
    flags = "--language fr --lemmatize --ref left=-1 --ref right=1 --format json"
    scores = {
        row["doc_id"]: row["score"] for row in json.loads(run("scale", tmp_path, *flags.split()))
    }
    assert scores == {"left": -1, "right": 1, "new": -1}


def test_a_model_stored_before_clean_text_reads_as_it_did_until_refitted(db):
    db.sql("CREATE TABLE t AS FROM (VALUES ('l', 'unemployment'), ('r', 'unem')) t (doc_id, text)")
    db.sql("CREATE TABLE r AS FROM (VALUES ('l', -1), ('r', 1)) t (doc_id, score)")
    db.fit_scaling("m", documents="t", refs="r")
    new = pd.DataFrame({"doc_id": ["new"], "text": ["unem-\nployment"]})
    assert db.score_texts("m", new).df().score[0] == -1
    db.sql("""UPDATE models SET options = json_merge_patch(options, '{"clean_text": null}')""")
    assert db.score_texts("m", new).df().score[0] == 1
    db.refit("m")
    assert db.score_texts("m", new).df().score[0] == -1
