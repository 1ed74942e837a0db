"""Tables, texts and archives as people save them."""

import gzip
import tarfile
from datetime import date

import openpyxl
import pytest
from databases import rows
from import_samples import VOTES, bill_xml, clerk, pdf_file, word_file, write, zipped

from legisdb import InputError
from legisdb.ingest.files import read_documents, read_table, read_text

pytestmark = pytest.mark.filterwarnings("ignore:.*read as")

KINDS = {"doc_id": "VARCHAR", "score": "DOUBLE", "day": "DATE"}
PLAIN = "doc_id,score,day,note\n14226,-1.5,2021-03-04,José\n007,1200,2021-03-14,1.0\n"
SAME = {
    "plain": PLAIN,
    "semicolons": "doc_id;score;day;note\n14226,0;-1,5;04.03.2021;José\n007;1.200,0;14.03.2021;1.0",
    "tabs, UTF-16": PLAIN.replace(",", "\t").encode("utf-16"),
    "Windows": PLAIN.replace("\n", "\r\n").encode("cp1252"),
    "byte-order mark": "\ufeff" + PLAIN.replace("doc_id", '"doc_id"'),
    "titles and blanks": "Scores, 2021\n\n" + PLAIN.replace("\n0", "\n\n,,,\n0") + ",,,\n",
    "capitals": PLAIN.replace("doc_id,score", " Doc ID , SCORE"),
    "floats": PLAIN.replace("14226", "14226.0"),
    "month first": PLAIN.replace("2021-03-04", "3/4/2021").replace("2021-03-14", "3/14/2021"),
    "names and serials": PLAIN.replace("2021-03-04", "4 Mar 2021").replace("2021-03-14", "44269"),
    "pasted Markdown": f"```csv\n{PLAIN}```",
    "minus sign": PLAIN.replace("-1.5", "−1.5"),
    "gzip": gzip.compress(PLAIN.encode()),
}
REFUSED = {
    "doc_id,score,day\na,1,03/04/2021\n": "row 2: day '03/04/2021' could be day first",
    "doc_id,score,day\na,1,13/04/2021\nb,1,04/13/2021\n": "mixes day first and month first",
    'doc_id,score,day\na,"1,234",\n': "row 2: score '1,234' could have a decimal mark",
    "doc_id,score,day\na,1,\n\nb,high,\n": "row 4: score 'high' is not a number",
    "doc_id,score,day\n1.23E+11,1,\n": "has lost digits",
    "doc_id,score,day\na,1,5,2021-01-01\n": "row 2: has 4 cells",
    'doc_id,score,day\n"a,1,\nb,2,\n': "row 2: bad quoting",
    "doc_id,score,day\na,1,\nTotal,1,\n": "row 3: is a row of totals",
    "doc_id,score,day\na,1,\nb,2": "cut short",
    "doc,score,day\na,1,\n": "needs the columns doc_id, score, day, and has doc, score, day",
    "doc_id,score,score,day\n": "two columns named score",
    "": "is empty",
}


@pytest.mark.parametrize("variant", SAME)
def test_ordinary_variants_give_the_same_table(tmp_path, variant):
    (path,) = write(tmp_path, {"t.csv": SAME[variant]})
    assert read_table(path, KINDS).to_pydict() == {
        "doc_id": ["14226", "007"],
        "score": [-1.5, 1200],
        "day": [date(2021, 3, 4), date(2021, 3, 14)],
        "note": ["José", "1.0"],
    }


@pytest.mark.parametrize("text", REFUSED)
def test_what_could_be_misread_is_refused_with_its_cause(tmp_path, text):
    with pytest.raises(InputError, match=REFUSED[text]):
        read_table(*write(tmp_path, {"t.csv": text}), KINDS)


def test_a_large_file_names_the_same_rows_as_a_small_one(db, tmp_path):
    body = "".join(f"r{i},somebody,yea\n" for i in range(70_000))
    with pytest.raises(InputError, match="row 70007: position 'x'"):
        db.import_files(write(tmp_path, {"votes.csv": VOTES + body + "\nr,a,x\n"}))


def test_an_encoding_and_a_date_order_can_be_named(db, tmp_path):
    text = "bill_id,title,introduced\nb,Dvořák,03/04/2021\n".encode("cp1250")
    db.import_files(write(tmp_path, {"bills.csv": text}), encoding="cp1250", date_order="dmy")
    assert rows(db, "SELECT title, introduced FROM bills") == [("Dvořák", date(2021, 4, 3))]


def test_a_workbook_has_a_sheet_for_each_table(db, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this workbook"])
    sheets = {
        "Votes": [["Our votes"], [], ["rollcall_id", "legislator_id", "position"], [1, 7.0, "Aye"]],
        "Roll calls": [["rollcall_id", "date", "is_passage"], [1, date(2021, 3, 4), True]],
    }
    for name, lines in sheets.items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line)
    book.save(tmp_path / "mine.xlsx")
    db.import_files(tmp_path / "mine.xlsx")
    query = "SELECT votes.*, date, is_passage FROM votes JOIN rollcalls USING (rollcall_id)"
    assert rows(db, query) == [("1", "7", "yea", date(2021, 3, 4), True)]


def test_a_matrix_never_merges_two_members_of_one_name(db, tmp_path):
    paths = write(tmp_path, {"m.csv": "name,party,v1,v2\nLee,100,1,6\nLee,200,6,1\n"})
    with pytest.raises(InputError, match="row 3: name 'Lee' is also in row 2"):
        db.import_files(paths, coding="yea=1,nay=6")


def test_a_folder_of_texts_pdfs_and_word_files(db, tmp_path):
    write(tmp_path, {"a.txt": "Café, prices\r\nrise".encode("cp1252"), "README.md": "About"})
    pdf_file(tmp_path / "b.pdf", "Lower taxes")
    runs = "<w:r><w:t>More </w:t></w:r><w:del><w:r><w:delText>roads</w:delText></w:r></w:del>"
    word_file(tmp_path / "c.docx", f"<w:p>{runs}<w:ins><w:r><w:t>rail</w:t></w:r></w:ins></w:p>")
    expected = [("a", "Café, prices\nrise"), ("b", "Lower taxes"), ("c", "More rail")]
    db.import_files(tmp_path)
    assert rows(db, "SELECT doc_id, text FROM documents") == expected
    assert [tuple(row.values()) for row in read_documents(tmp_path).to_pylist()] == expected


def test_notes_beside_a_record_are_not_documents(db, tmp_path):
    write(tmp_path, {"votes.csv": VOTES, "notes.txt": "To do", "speeches/ann.txt": "Friends"})
    db.import_files(tmp_path)
    assert rows(db, "SELECT doc_id FROM documents") == [("ann",)]


def test_a_bill_of_ten_megabytes_is_ordinary(db, tmp_path):
    words = "ferry " * 2_000_000
    paths = write(
        tmp_path, {"a.xml": bill_xml("ih", words), "documents.csv": f"doc_id,text\nd,{words}"}
    )
    db.import_files(paths)
    assert rows(db, "SELECT count(*) FROM documents WHERE length(text) >= 12e6") == [(2,)]
    assert read_text(paths[0]).startswith("1. Ferries ferry")


def test_archives_are_recognised_by_content_and_may_nest(db, tmp_path):
    inner = zipped({"x/votes.csv.gz": gzip.compress(VOTES.encode()), "__MACOSX/._votes.csv": "?"})
    write(tmp_path, {"inner.zip": inner})
    with tarfile.open(tmp_path / "download", "w:gz") as tape:
        tape.add(tmp_path / "inner.zip", "inner.zip")
    db.import_files(tmp_path / "download")
    assert rows(db, "SELECT origin FROM legisdb_internal.sources") == [
        (f"{tmp_path}/download/inner.zip/x/votes.csv.gz",)
    ]


def test_an_archive_stays_in_its_folder_and_within_its_limits(db, tmp_path, monkeypatch):
    outside = tmp_path / "escaped.csv"
    for name in (str(outside), f"../../../..{outside}"):
        with pytest.raises(InputError, match="lies outside it"):
            db.import_files(write(tmp_path, {"a.zip": zipped({name: VOTES})}))
    assert not outside.exists()
    nested = VOTES
    for _ in range(4):
        nested = zipped({"a.zip": nested})
    with pytest.raises(InputError, match="nested"):
        db.import_files(write(tmp_path, {"a.zip": nested}))
    monkeypatch.setattr("legisdb.ingest.files.source.MAX_UNPACKED", 1000)
    for data in (zipped({"votes.csv": VOTES * 99}), gzip.compress(VOTES.encode() * 99)):
        with pytest.raises(InputError, match="unpacks to over"):
            db.import_files(write(tmp_path, {"big": data}))


def test_xml_loads_neither_a_dtd_nor_an_entity(db, tmp_path):
    dtd, text = write(tmp_path, {"vote.dtd": "<!not a DTD", "text": "On Passage"})
    roll = clerk(1, [("A000001", "Yea")], question="&q;")
    doctype = f'?><!DOCTYPE rollcall-vote SYSTEM "{dtd.as_uri()}"'
    declared = roll.replace("?>", f'{doctype} [<!ENTITY q SYSTEM "{text.as_uri()}">]>')
    with pytest.raises(InputError, match="declares XML entities"):
        db.import_files(write(tmp_path, {"a.xml": declared}))
    db.import_files(write(tmp_path, {"a.xml": roll.replace("?>", f"{doctype}>")}))
    assert rows(db, "SELECT question FROM rollcalls") == [(None,)]
