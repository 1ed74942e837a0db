"""Damaged input gives a clear error or a sound record, and never a traceback."""

import io
import json
import os
import random
import re

import import_samples as samples
import openpyxl
import pyarrow as pa
import pyarrow.parquet
import pytest
import yaml
from databases import rows
from import_samples import write

from legisdb import InputError

ROUNDS = int(os.environ.get("LEGISDB_MUTATIONS", "8"))
ODD = ["", " ", "0", "-1", "1e99", "9" * 30, "null", "[]", "{}", '"', "<", "é", "\0", ",", "\n"]
ODD += ["true", "1.5", "\\ud800", "'; --", "2013-02-30"]
SETS = samples.ONE_TO_ONE | {
    "billstatus": {"a.xml": samples.STATUS},
    "bill_xml": {"a.xml": samples.bill_xml("ih", "are <quote>free</quote>")},
    "bill_page": {"a.htm": samples.BILL_PAGE},
    "people_json": {"a.json": json.dumps(samples.PEOPLE)},
    "people_yaml": {"a.yaml": yaml.safe_dump(samples.PEOPLE)},
    "people_csv": {"a.csv": "last_name,bioguide_id,govtrack_id,party\nCole,C000003,400003,Whig\n"},
    "bill_json": {
        "a.json": '{"bill_id": "hr9-113", "bill_type": "hr", "number": "9", "congress": "113", '
        '"introduced_at": "2013-01-10", "sponsor": {"thomas_id": "00171", "name": "Cole, Al"}}'
    },
    "rollcalls": {"rollcalls.csv": "rollcall_id,date,requires,mine\nr1,2021-03-04,2/3,x\nr2,,,\n"},
    "matrix": {"a.csv": "name,party,1,2\nAnn,D,1,0\nBob,R,0,1\n"},
}


def binary(name):
    data = io.BytesIO()
    table = {"rollcall_id": ["r1"], "legislator_id": ["ann"], "position": ["yea"]}
    if name == "votes.parquet":
        pyarrow.parquet.write_table(pa.table(table), data)
    elif name == "votes.xlsx":
        book = openpyxl.Workbook()
        book.active.append(list(table))
        book.active.append([values[0] for values in table.values()])
        book.save(data)
    elif name == "a.pdf":
        samples.pdf_file(data, "Lower taxes")
    else:
        samples.word_file(data, "<w:p><w:r><w:t>More rail</w:t></w:r></w:p>")
    return {name: data.getvalue()}


def mutate(data, chance):
    at = chance.randrange(len(data))
    match chance.randrange(6):
        case 0:
            return data[:at]
        case 1:
            return data[:at] + bytes([chance.randrange(256)]) + data[at + 1 :]
        case 2:
            return data[:at] + data[at + chance.randrange(1, 40) :]
    pattern = chance.choice([rb"[\w.-]+", rb'"[^"]*"|[^,<>\n]+'])
    token = chance.choice(list(re.finditer(pattern, data)))
    return data[: token.start()] + chance.choice(ODD).encode() + data[token.end() :]


@pytest.mark.parametrize("name", [*SETS, "votes.parquet", "votes.xlsx", "a.pdf", "a.docx"])
def test_a_mutated_file_is_refused_by_name_or_leaves_a_sound_record(db, tmp_path, name):
    files = SETS.get(name) or binary(name)
    chance = random.Random(name)
    coding = "yea=1,nay=0" if name == "matrix" else None
    for _ in range(ROUNDS):
        paths = write(tmp_path, files)
        victim = chance.choice(paths)
        victim.write_bytes(mutate(victim.read_bytes(), chance))
        before = rows(db, "SELECT count(*) FROM legisdb_internal.sources")
        try:
            db.import_files(paths, coding=coding, update=True)
        except InputError as error:
            assert str(tmp_path) in str(error)
            assert rows(db, "SELECT count(*) FROM legisdb_internal.sources") == before
    joined = "votes JOIN rollcalls USING (rollcall_id) JOIN legislators USING (legislator_id)"
    distinct = "SELECT count(DISTINCT (rollcall_id, legislator_id)) FROM votes"
    assert rows(db, f"SELECT count(*) FROM {joined}") == rows(db, distinct)
    assert rows(db, "SELECT count(*) FROM votes") == rows(db, distinct)


def test_deep_nesting_is_refused(db, tmp_path):
    deep = "[" * 100_000
    files = {
        "a.yaml": f"- id:\n    bioguide: {deep}",
        "a.json": f'{{"vote_id": 1, "chamber": {deep}',
    }
    for path in write(tmp_path, files | {"a.xml": "<roll>" * 100_000}):
        with pytest.raises(InputError, match=path.name):
            db.import_files(path)


def test_a_versions_text_that_is_an_error_page_is_refused_by_name(db, tmp_path):
    about = {"bill_version_id": "hr9-113-ih", "version_code": "ih", "issued_on": "2013-01-10"}
    files = {"data.json": json.dumps(about), "document.html": "<html>Not found</html>"}
    with pytest.raises(InputError, match=r"document\.html: is an HTML page"):
        db.import_files(write(tmp_path, files)[0])
