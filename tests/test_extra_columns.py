"""A user's extra columns, whatever their names, change no result and break no query."""

import re
import shutil

import pytest
from commands import ROOT
from databases import add_columns

import legisdb
from legisdb import InputError

PLAIN = ["legislators", "service", "bills", "sponsors", "documents", "rollcalls", "votes"]
PLAIN += ["actions", "amendments", "rollcall_amendments", "chambers"]
STEPS = """
CALL fit_ideal_points('one', chamber := 'senate', bootstrap := 5);
CALL fit_ideal_points('two', dims := 2, per := ['session', 'chamber']);
CALL build_vocabulary('v', session := '1', preset := 'all');
CALL fit_vote_model('m', session := '1');
CALL fit_vote_model('t', session := '1', method := 'iptm', topics := 4, preset := 'all');
CALL fit_scaling('w', from_discrimination := 'one');
CALL evaluate('e', session := '1', n_folds := 2);
CALL check_models();
"""
QUERIES = [
    "predict_votes('m', 'rollcalls')",
    "predict_tally('m', 'rollcalls')",
    "predict_text('m', 'tax relief', sponsor := 'L0001')",
    "explain_text('m', 'tax relief', chamber := 'house')",
    "similar_bills('m', 'tax relief', chamber := 'house')",
    "score_texts('w', 'documents')",
    "place_members('one', 'votes')",
    "pivot_chances('one')",
    "describe_file()",
]


def row_counts(db):
    db.execute(STEPS)
    views = db.sql("SELECT view_name FROM duckdb_views() WHERE NOT internal AND NOT temporary")
    sources = [*(view for (view,) in views.fetchall()), *QUERIES]
    return {source: len(db.sql(f"FROM {source}").to_arrow_table()) for source in sources}


@pytest.mark.slow
def test_extra_columns_named_like_ours(simulated_path):
    with legisdb.connect(
        shutil.copy(simulated_path, simulated_path.with_name("plain.duckdb"))
    ) as db:
        expected = row_counts(db)
    sql = "".join(p.read_text() for p in (ROOT / "sql").rglob("*.sql"))
    with legisdb.connect(simulated_path) as db:
        columns = db.sql("SELECT column_name FROM duckdb_columns() WHERE NOT internal").fetchall()
        names = {name for (name,) in columns} | set(
            re.findall(r"\bAS (?!legisdb)([a-z]\w+)[,\n]", sql)
        )
        add_columns(db, PLAIN, names, "VARCHAR")
        assert row_counts(db) == expected
        db.import_tables({"rollcalls": {"rollcall_id": ["new"], "question": ["Third reading"]}})
        inferred = db.sql("SELECT is_passage FROM rollcalls WHERE rollcall_id = 'new'")
        assert inferred.fetchall() == [(True,)]


def test_a_column_named_rowid_does_not_hide_duckdbs_own(db):
    texts = {"doc_id": ["a", "b"], "text": ["tax cut", "wage"], "rowid": ["z", None]}
    db.import_tables({"documents": texts})
    assert db.sql("SELECT own_rowid FROM documents").fetchall() == [("z",), (None,)]
    assert db.build_vocabulary("v", preset="all").fetchall() == [("v", 2, 3, 3)]
    db.execute("ALTER TABLE documents RENAME own_rowid TO rowid")
    with pytest.raises(InputError, match="has a column rowid"):
        db.build_vocabulary("w", preset="all")
