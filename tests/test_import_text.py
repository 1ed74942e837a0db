"""Bytes become the same text, and text the same cells, by whichever door a file comes in."""

import csv
import io
import json
import subprocess
import sys
import warnings

import pytest
from commands import invoke, refusal, run
from databases import rows
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from import_samples import PEOPLE, VOTES, clerk, pdf_file, write

from legisdb import InputError
from legisdb.ingest.files import read_table, read_text
from legisdb.ingest.readers import formats
from legisdb.ingest.readers.shared.format import Format

TEXTS = {"doc_id": "VARCHAR", "text": "VARCHAR"}
FILLER = "".join(f"d{i},some words\n" for i in range(70_000))
SHORT = [
    "§ 1. “Fee” means €5.",
    "é",
    "£5",
    "½ of 3°",
    "It’s",
    "x…",
    "Åsa Öberg",
    "a " * 10**5 + "ñ",
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_short_texts_are_read_unasked_and_any_but_utf8_is_named(tmp_path, encoding):
    for text in SHORT:
        with warnings.catch_warnings(record=True) as notes:
            warnings.simplefilter("always")
            assert read_text(*write(tmp_path, {"a.txt": text.encode(encoding)})) == text
        assert len(notes) == (not encoding.startswith("utf-8"))


def test_the_whole_of_a_large_file_decides_its_encoding(db, tmp_path):
    text = f"doc_id,text\n{FILLER}x,{SHORT[0]}\n".encode("cp1252")
    report = db.import_files(write(tmp_path, {"documents.csv": text})).fetchall()
    assert rows(db, "SELECT text FROM documents WHERE doc_id = 'x'") == [(SHORT[0],)]
    assert "read as Windows-1252" in report[-1][-1]


def test_json_is_decoded_as_any_other_text(db, tmp_path):
    people = [PEOPLE[0] | {"name": {"official_full": "Ann Peña"}}]
    db.import_files(
        write(tmp_path, {"a.json": json.dumps(people, ensure_ascii=False).encode("cp1252")})
    )
    assert rows(db, "SELECT name FROM legislators") == [("Ann Peña",)]


def test_bytes_in_no_known_encoding_are_refused(tmp_path):
    (path,) = write(tmp_path, {"a.txt": "šťastný".encode("cp1250")})
    with pytest.raises(InputError, match=r"a\.txt: is not text in .*--encoding"):
        read_text(path)
    with pytest.warns(UserWarning, match="read as cp1250"):
        assert read_text(path, "windows-1250") == "šťastný"


def test_utf16_without_a_byte_order_mark_must_be_named(tmp_path):
    (path,) = write(tmp_path, {"a.txt": "Łukasz i Żaneta".encode("utf-16-le")})
    with pytest.raises(InputError, match="--encoding"):
        read_text(path)
    with pytest.warns(UserWarning, match="read as utf-16-le"):
        assert read_text(path, "utf-16-le") == "Łukasz i Żaneta"


def test_yaml_and_untidy_json_give_the_same_people(db, tmp_path):
    term = "{type: rep, start: 2013-01-03, end: 2015-01-03, state: NM}"
    listed = "- id: {bioguide: A000001, icpsr: 7}\n  name: {first: Ann, last: Peña}\n"
    listed += f"  terms: &t [{term}]\n"
    listed += "- id: {bioguide: B000002}\n  name: {first: Bo, last: Li}\n  terms: *t\n"
    db.import_files(write(tmp_path, {"a.yaml": listed}))
    seat = {"type": "rep", "start": "2013-01-03", "end": "2015-01-03", "state": "NM "}
    ann = {
        "id": {"bioguide": " A000001", "icpsr": 7.0},
        "name": {"first": "Ann", "last": "Pen\u0303a"},
    }
    db.import_files(write(tmp_path, {"a.json": json.dumps([ann | {"terms": [seat]}])}))
    assert rows(db, "SELECT name, state, icpsr_id FROM legislators ORDER BY 1") == [
        ("Ann Peña", "NM", "7"),
        ("Bo Li", "NM", None),
    ]
    assert rows(db, "FROM discrepancies") == []


def test_scale_takes_an_encoding_for_its_texts_and_its_references(tmp_path):
    texts = {
        "sol.txt": "işçi ışık",
        "sağ.txt": "vergi piyasa",
        "new.txt": "işçi ışık vergi".encode("cp1254"),
    }
    write(tmp_path / "texts", texts)
    (refs,) = write(tmp_path, {"r.csv": "doc_id,score\nsol,-1\nsağ,1\n".encode("cp1254")})
    command = ["scale", str(tmp_path / "texts"), "--format", "json"]
    unasked = invoke(*command, "--ref", "sol=-1", "--ref", "sağ=1")
    assert "new.txt: read as Windows-1252" in unasked.stderr
    asked = invoke(*command, "--refs", str(refs), "--encoding", "cp1254")
    assert "new.txt: read as cp1254" in asked.stderr
    scores = {row["doc_id"]: row["score"] for row in json.loads(asked.stdout)}
    assert scores["new"] == pytest.approx(-1 / 3)


@pytest.mark.parametrize(
    "command", ["import", "scale", "predict", "plot", "fit", "evaluate", "sql"]
)
def test_every_command_that_reads_text_takes_an_encoding(command):
    assert "--encoding" in run(command, "--help")


def test_a_script_is_decoded_as_any_other_text(tmp_path):
    query = "SELECT 'Dvořák' AS name"
    (script,) = write(tmp_path, {"q.sql": query.encode("cp1250")})
    assert "Dvořák" in run("sql", ":memory:", "-f", script, "--encoding", "cp1250")
    assert "Dvořák" in run("sql", ":memory:", stdin=query.encode("utf-16"))
    assert "no encoding 'zip'" in refusal("sql", ":memory:", "-f", script, "--encoding", "zip")


def test_among_many_files_one_that_is_not_utf8_is_still_named(tmp_path):
    texts = {f"{n}.txt": "plain" for n in range(30)} | {"odd.txt": "café".encode("cp1252")}
    write(tmp_path / "texts", texts)
    shown = run("import", tmp_path / "a.duckdb", tmp_path / "texts")
    assert "odd.txt (document; read as Windows-1252" in shown
    assert "30 document files" in shown


@pytest.mark.parametrize("filler", ["", FILLER], ids=["small", "large"])
def test_quotes_give_one_result_at_any_size(tmp_path, filler):
    def last_text(cell):
        (path,) = write(tmp_path, {"t.csv": f"doc_id,text\n{filler}x,{cell}\n"})
        return read_table(path, TEXTS)["text"][-1].as_py()

    assert last_text('"The ""Fair"" Act"') == last_text('The "Fair" Act') == 'The "Fair" Act'
    assert last_text(' "a, ""b"" \nc" ') == 'a, "b" \nc'
    row = filler.count("\n") + 2
    for cell in ('"The "Fair" Act"', '"Fair" Act', '"open'):
        with pytest.raises(InputError, match=f"row {row}: bad quoting"):
            last_text(cell)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.tuples(st.text('a ,"\né', max_size=6), st.integers(0, 3)), max_size=6),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([[], [["Title"], []]]),
)
def test_what_pythons_csv_writes_is_read_back_however_ragged(tmp_path, records, ending, titles):
    text = io.StringIO()
    lines = [[f"d{i}", cell, *[""] * blanks] for i, (cell, blanks) in enumerate(records)]
    csv.writer(text, lineterminator=ending).writerows([*titles, [*TEXTS, "note"], *lines])
    table = read_table(*write(tmp_path, {"t.csv": text.getvalue().encode()}), TEXTS)
    assert table["text"].to_pylist() == [cell for cell, _ in records]


def test_a_file_given_as_an_argument_is_read_as_an_import_reads_it(db, tmp_path):
    files = {
        "t.csv": "doc_id,text\n1.10,more schools\n1.1,fewer rules\n2.0,more rules\n",
        "r.csv": "doc_id;score\n1.10;-1\n1.1;1\n",
    }
    texts, refs = write(tmp_path, files)
    expected = {"1.10": -1, "1.1": 1, "2.0": 0}
    scores = db.scale_texts(documents=texts, refs=refs).select("doc_id, score")
    assert dict(scores.fetchall()) == expected
    shown = json.loads(run("scale", texts, "--refs", refs, "--format", "json"))
    assert {row["doc_id"]: row["score"] for row in shown} == expected


def test_votes_given_to_a_fit_take_the_words_that_an_import_takes(simulated):
    simulated.execute("""
        CREATE TABLE worded AS
        SELECT rollcall_id, legislator_id, CASE position
            WHEN 'yea' THEN ['For', ' GUILTY', 'y'] WHEN 'nay' THEN ['Against', 'Not_Guilty', 'No.']
            ELSE ['Did not vote', 'Abstention', NULL] END[1 + rowid % 3] AS position
        FROM votes
    """)
    simulated.fit_ideal_points("stored", chamber="senate")
    simulated.fit_ideal_points("given", chamber="senate", votes="worded")
    query = "SELECT legislator_id, estimate FROM ideal_points WHERE model = '{}'"
    assert rows(simulated, query.format("given")) == rows(simulated, query.format("stored")) != []
    simulated.execute("UPDATE worded SET position = 'Maybe' WHERE rowid = 0")
    with pytest.raises(InputError, match="Maybe"):
        simulated.fit_ideal_points("odd", votes="worded")


def test_an_import_leaves_the_process_as_it_was(tmp_path):
    script = (
        "import csv, gc, logging, sys, legisdb\n"
        "gc.disable = None  # so that a call of it fails\n"
        "state = lambda: (csv.field_size_limit(), logging.getLogger('pypdf').handlers[:])\n"
        "before = state()\n"
        "legisdb.connect(sys.argv[1]).import_files(sys.argv[2:])\n"
        "assert state() == before"
    )
    paths = [*write(tmp_path, {"votes.csv": VOTES}), tmp_path / "a.pdf"]
    pdf_file(tmp_path / "a.pdf", "Lower taxes")
    subprocess.run([sys.executable, "-c", script, tmp_path / "a.duckdb", *paths], check=True)


@pytest.mark.parametrize(
    "typo",
    [
        lambda extract: extract.ad("bills"),
        lambda extract: extract.add("bils", bill_id="b"),
        lambda extract: extract.add("bills", bill_id="b", titel="x"),
        lambda extract: extract.add_totals("r"),
        lambda extract: extract.notes[3],
        lambda extract: int("three"),
    ],
)
def test_a_typo_in_a_reader_shows_as_our_bug(db, tmp_path, monkeypatch, typo):
    faulty = Format("faulty", 10, lambda source: True, lambda source, extract: typo(extract))
    monkeypatch.setitem(formats(), "house_clerk", faulty)
    with pytest.raises(Exception, match="a bug in legisdb's faulty reader") as raised:
        db.import_files(write(tmp_path, {"a.xml": clerk(1, [])}), skip_bad=True)
    assert not isinstance(raised.value, InputError)


@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_a_page_that_a_scraper_encoded_twice_is_mended(tmp_path, mark):
    page = f"{mark}<html><p>Peña\xa0— § 1</p></html>"
    (tmp_path / "a.htm").write_bytes(page.encode().decode("latin-1").encode())
    (tmp_path / "b.htm").write_bytes(page.encode())
    assert read_text(tmp_path / "a.htm") == read_text(tmp_path / "b.htm") == "Peña — § 1"


def test_a_month_that_only_begins_like_an_english_one_is_refused(tmp_path):
    (path,) = write(tmp_path, {"days.csv": "day\n3 marzo 2021\n3. marraskuuta 2021\n"})
    with pytest.raises(InputError, match=r"^[^\n]*row 3: day '3. marraskuuta 2021' is not a date"):
        read_table(path, {"day": "DATE"})


@pytest.mark.parametrize(
    ("cells", "read"),
    [("3/15/2021\nb,3/4/2021", ["2021-03-15", "2021-03-04"]), ("1992\nb,May", ["1992", "May"])],
)
def test_a_given_files_dates_are_days_if_they_all_are(tmp_path, cells, read):
    (path,) = write(tmp_path, {"texts.csv": f"doc_id,date\na,{cells}\n"})
    assert list(map(str, read_table(path, {"doc_id": "VARCHAR"})["date"].to_pylist())) == read
