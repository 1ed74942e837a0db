"""One legislature's report is the same whatever else its file holds."""

import base64
import gzip
import json
import re

import pyarrow as pa
import pyarrow.compute as pc

import legisdb
from legisdb import plots
from legisdb.simulate import simulate


def record(legislature, seed, bills):
    """A simulated legislature whose ids begin with its name."""
    tables = simulate(chambers={"house": 15}, bills=bills, dead=5, words=10, seed=seed)
    for name, table in tables.items():
        columns = {
            column: pc.binary_join_element_wise(legislature, table[column].cast(pa.string()), "-")
            for column in table.column_names
            if column.endswith("_id")
        }
        if "legislature" in table.column_names:
            columns["legislature"] = pa.repeat(legislature, len(table))
        tables[name] = pa.table({c: columns.get(c, table[c]) for c in table.column_names})
    return tables


def data_of(db, path):
    page = plots.report(db, path, legislature="aa", session="2").read_text(encoding="utf-8")
    data = json.loads(gzip.decompress(base64.b64decode(re.search('stream">(.*?)<', page)[1])))
    del data["documents"]  # a count of the whole file's
    return data


def test_other_legislatures_change_nothing_and_are_not_hidden_afterwards(tmp_path):
    with legisdb.connect() as db:
        db.import_tables(record("aa", 1, bills=12))
        db.fit_ideal_points("ours", legislature="aa", session="2")
        db.execute("DELETE FROM votes WHERE rollcall_id = 'aa-house1-2' AND position = 'nay'")
        db.execute("DELETE FROM votes WHERE legislator_id = 'aa-L0003'")
        alone = data_of(db, tmp_path / "alone.html")
        db.import_tables(record("bb", 2, bills=60))
        db.fit_ideal_points("theirs", legislature="bb")
        n_votes = len(db.sql("FROM votes"))
        assert data_of(db, tmp_path / "among.html") == alone
        assert len(db.sql("FROM votes")) == n_votes
        described = db.describe_file(names=["ours"]).select("kind, name, stale").fetchall()
    assert described == [("model", "ours", True)]
    assert alone["models"]["stale"] == [True] and len(alone["bills"]["id"]) == 17
    assert all(alone["bills"]["stage"]) and alone["attendance"]["n_voted"]
