"""Votes in layouts other than ours. Every file is made up, in its publisher's layout."""

# ruff: noqa: E501 (a file reads best on one line)
import shlex
from collections import defaultdict
from datetime import date

import openpyxl
import pytest
from commands import invoke, run
from databases import rows
from hypothesis import given
from hypothesis import strategies as st
from import_samples import VOTES, write

import legisdb
from legisdb import InputError
from legisdb.ingest.files import read_table
from legisdb.ingest.model.positions import WORDS, position_of
from legisdb.ingest.model.settings import ImportSettings, escaped

BALLOTS = "SELECT rollcall_id, legislator_id, position::VARCHAR FROM votes"
CANADA = "Person ID,Member of Parliament,Political Affiliation,Member Voted,Paired\n"
PUBLIC_WHIP = {
    "votematrix.dat": "rowid\tdate\tvoteno\tBill\tmpid40\tmpid41\tmpid42\t\n"
    "901\t2010-06-07\t1\tFinance, Clause 1\t2\t4\t-9\t\n"
    "902\t2011-06-08\t1\tFinance, Clause 1\t5\t2\t4\t\n",
    "votematrix.txt": "Data Values\nmissing: -9\n\nmpid\tfirstname\tsurname\tparty\tURL\n"
    "40\tAnn\tAmes\tLab\tx\n41\tBo\tBoyd\tCon\ty\n42\tCy\tCole\tCon\tz\n",
}


def ballots(db):
    return ", ".join(sorted("/".join(row) for row in db.sql(BALLOTS).fetchall()))


# Each: the files, the options, and the votes.
LOADED = {
    "a file a roll call": (
        {"44-1.csv": CANADA + "1,Ann,Red,Yea,\n2,Bo,Blue,,Paired\n", "44-2.csv": CANADA + "2,Bo,Blue,Nay,\n"},
        {},
        "44-1/1/yea, 44-1/2/absent, 44-2/2/nay",
    ),
    "a column a position": (
        {"7.csv": "Fraktion/Gruppe;Name;Vorname;ja;nein;Enthaltung\nA;Ott;Uta;1;0;0\nB;Ott;Kai;0;0;1\n"},
        {},
        "7/Kai Ott/present, 7/Uta Ott/yea",
    ),
    "an id of several columns": (
        {"a.csv": "day,no,who,cast\n7,1,a,Sim\n7,2,a,Não\n8,1,a,Sim\n"},
        {"columns": "rollcall_id=day,rollcall_id=no,legislator_id=who,position=cast"},
        "7-1/a/yea, 7-2/a/nay, 8-1/a/yea",
    ),
    "Legistar, whose VoteId is a ballot's": (
        {
            "a.csv": "VoteId,VotePersonId,VoteValueId,VoteValueName,VoteEventItemId\n"
            "1,70,15,Affirmative,5\n2,71,12,Negative,5\n3,70,16,Excused,6\n4,71,15,Affirmative,6\n"
        },
        {},
        "5/70/yea, 5/71/nay, 6/70/absent, 6/71/yea",
    ),
    "a roll with our headings but no roll call": (
        {"x.csv": "legislator_id,name,party,position\n1,Ann,D,yea\n2,Bo,R,nay\n"},
        {},
        "x/1/yea, x/2/nay",
    ),
    "members across": (
        {"a.csv": "rollcall_id,date,Ames,Case\nm1,2020-01-01,Yes,No\nm2,2020-01-02,,Yes\n"},
        {"coding": "yea=Yes,nay=No"},
        "m1/Ames/yea, m1/Case/nay, m2/Case/yea",
    ),
    "members across, with tallies": (
        {"a.csv": "Date,Item,Ames,Boyd,Yes,No\n2020-01-01,1,Aye,Aye,2,0\n2020-02-01,1,Nay,Aye,1,1\n"},
        {},
        "1/Ames/yea, 1/Boyd/yea, 2/Ames/nay, 2/Boyd/yea",
    ),
    "tallies beside each vote": (
        {"a.csv": "vote_id,name,vote,yes,no\n1,A,Aye,2,0\n1,B,Aye,2,0\n"},
        {},
        "1/A/yea, 1/B/yea",
    ),
    "no ids": (
        {"a.data": "party,q1,q2\nred,n,?\nred,y,n\n"},
        {"coding": "yea=y,nay=n,absent=?"},
        "q1/1/nay, q1/2/yea, q2/1/absent, q2/2/nay",
    ),
    "traits beside votes": (
        {"a.csv": "name,female,incumbent,V1,V2\nAnn,1,1,1,0\nBo,0,1,0,\n"},
        {"coding": "yea=1,nay=0"},
        "V1/Ann/yea, V1/Bo/nay, V2/Ann/nay",
    ),
    "a stray table beside a record": (
        {"votes.csv": "rollcall_id,legislator_id,position\nr,a,yea\n", "b.csv": "name,vote\nx,yes\n"},
        {},
        "r/a/yea",
    ),
}  # fmt: skip

# Each: the files, what the refusal says, and the votes that its command loads.
DOUBTED = {
    "Public Whip": (
        PUBLIC_WHIP,
        "2 roll calls by 3 members",
        "901/40/yea, 901/41/nay, 902/40/nay, 902/41/yea, 902/42/nay",
    ),
    "either way round": (
        {"a.csv": ",Ames,Boyd\nBudget 1,Aye,Nay\nBudget 2,Aye,Aye\n"},
        "the other way round",
        "Budget 1/Ames/yea, Budget 1/Boyd/nay, Budget 2/Ames/yea, Budget 2/Boyd/yea",
    ),
    "motions under the heading name": (
        {"a.csv": "name,Ann Ames,Bo Boyd\nBudget,Aye,Nay\nParks levy,Aye,\n"},
        "the other way round",
        "Budget/Ann Ames/yea, Budget/Bo Boyd/nay, Parks levy/Ann Ames/yea",
    ),
    "an unnumbered column": (
        {"a.csv": "name,veteran,V1,V2\nAnn,1,1,0\nBo,0,0,1\n"},
        "veteran may describe",
        "V1/Ann/yea, V1/Bo/nay, V2/Ann/nay, V2/Bo/yea",
    ),
    "yes and no that may be facts": (
        {"a.csv": "name,party,guns,tax\nAnn,D,yes,no\nBo,R,no,no\n"},
        "may be facts",
        "guns/Ann/yea, guns/Bo/nay, tax/Ann/nay, tax/Bo/nay",
    ),
    "a dash for nay": (
        {"a.csv": "name,V1,V2\nAnn,+,-\nBo,-,+\n"},
        "never guessed",
        "V1/Ann/yea, V1/Bo/nay, V2/Ann/nay, V2/Bo/yea",
    ),
    "a blank, and a word that a shell would take apart": (
        {"it's a.csv": VOTES.splitlines()[0] + '\nr,a,yea\nr,b,\nr,c,"$(out), x=\'y\'"\n'},
        "row 3: position is blank",
        "r/a/yea, r/c/absent",
    ),
    "items that start again": (
        {"a.csv": "date,item,member,vote\n2020-01-01,1,A,Ja\n2020-01-01,1,B,Nee\n2020-01-01,2,A,Ja\n2020-01-02,1,A,Nee\n"},
        "one roll call from another",
        "2020-01-01-1/A/yea, 2020-01-01-1/B/nay, 2020-01-01-2/A/yea, 2020-01-02-1/A/nay",
    ),
    "no header": (
        {"a.csv": "7|1|A|\n8|1|B|\n9|1|A|\n7|2|B|\n8|2|A|\n9|2|A|\n"},
        "first row looks like data",
        "1/7/yea, 1/8/nay, 1/9/yea, 2/7/nay, 2/8/yea, 2/9/yea",
    ),
    "files of one name": (
        {"20/1.csv": "name,vote\nA,Pour\n", "21/1.csv": "name,vote\nA,Pour\n"},
        "made from @file",
        "20-1/A/yea, 21-1/A/yea",
    ),
    "namesakes": (
        {"r.csv": "name,party,vote\nLee,D,Aye\nLee,R,Aye\nOtt,D,No\nFox,R,No\n"},
        "share a name",
        "r/Fox R/nay, r/Lee D/yea, r/Lee R/yea, r/Ott D/nay",
    ),
}  # fmt: skip


@pytest.mark.parametrize("case", LOADED)
def test_a_clear_layout_loads(db, tmp_path, case):
    files, options, expected = LOADED[case]
    write(tmp_path, files)
    db.import_files(tmp_path, **options)
    assert ballots(db) == expected


@pytest.mark.parametrize("case", DOUBTED)
def test_a_doubt_loads_nothing_and_its_command_loads_all(db, tmp_path, case):
    files, cause, expected = DOUBTED[case]
    write(tmp_path, files)
    with pytest.raises(InputError, match=cause) as refused:
        db.import_files(tmp_path)
    assert rows(db, "FROM legislators") == []
    *said, command = str(refused.value).splitlines()
    assert len(said) < 6
    run(*shlex.split(command)[1:])
    assert ballots(db) == expected


def test_many_files_in_doubt_make_one_short_message(db, tmp_path):
    write(
        tmp_path,
        {
            f"{k}.csv": CANADA + f"1,Ann,Red,Yea,\n3,Cy,Red,Nay,\n2,Bo,Red,Ill {k % 2},\n"
            for k in range(9)
        },
    )
    with pytest.raises(InputError, match=r"6 more files(?s:.*)'absent=Ill 0,Ill 1'$"):
        db.import_files(tmp_path)


def test_what_describes_rows_and_columns_is_kept(db, tmp_path):
    text = "Motion,Meeting Date,Ames,Boyd\nParty,,Red,Blue\nm1,3 May 2020,Aye,Nay\n"
    db.import_files(write(tmp_path, {"a.csv": text}))
    assert rows(db, "SELECT rollcall_id, date FROM rollcalls") == [("m1", date(2020, 5, 3))]
    assert rows(db, "SELECT name, party FROM legislators") == [("Ames", "Red"), ("Boyd", "Blue")]


def test_prose_with_commas_is_still_a_document(db, tmp_path):
    db.import_files(
        write(tmp_path, {"a.txt": "Yes, we can\nNo, we cannot\nYes, we must\nNo, sir\n"})
    )
    assert rows(db, "SELECT doc_id FROM documents") == [("a",)]


def test_a_sheet_for_each_roll_call(db, tmp_path):
    book = openpyxl.Workbook()
    for title, vote in [("Parks", "For"), ("Tax", "Against")]:
        sheet = book.create_sheet(title)
        for row in [[f"Vote on {title}"], [], ["Councillor", "Ward", "Vote"], ["Ann", 1, vote]]:
            sheet.append(row)
    book.save(tmp_path / "may.xlsx")
    db.import_files(tmp_path / "may.xlsx")
    assert ballots(db) == "may-Parks/Ann/yea, may-Tax/Ann/nay"


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("name,ja,nein\nA,1,1\nB,0,1\n", {}, "row 2: has a mark in more than one"),
        ("party,yes,no\nA,10,2\nB,1,0\n", {}, "in no known format"),
        ("a,b,name,vote\n1,2,A,yes\n", {"columns": "rollcall_id=a,bb"}, "no file has 'bb'"),
        ("a,b,name,vote\n1-1,2,A,yes\n1,1-2,B,no\n", {"columns": "rollcall_id=a,b"}, "also made"),
        ("name,V1,V2\nA,O,N\nB,C,O\n", {"coding": "yea=O,nay=C"}, "'N' is not yea"),
        ("rollcall_id,date\n999,\n1.200,\n", {}, "thousands mark"),
        ("rollcall_id,date\n1,\n1.0,\n1.1,\n", {}, "another id here"),
    ],
)
def test_what_cannot_be_read_is_refused(db, tmp_path, text, options, message):
    with pytest.raises(InputError, match=message):
        db.import_files(write(tmp_path, {"a.csv": text}), **options)


def test_an_id_is_the_same_in_every_file(db, tmp_path):
    files = {
        "rollcalls.csv": "rollcall_id,question\n1.0,A\n1.1,B\n1.10,C\n",
        "votes.csv": "rollcall_id,legislator_id,position\n1.0,a,yea\n",
    }
    db.import_files(write(tmp_path, files))
    assert rows(db, "SELECT question FROM votes JOIN rollcalls USING (rollcall_id)") == [("A",)]
    assert rows(db, "SELECT count(*) FROM rollcalls") == [(3,)]


@pytest.mark.parametrize(("born", "party", "said"), [("1950", "NA", "kept"), ("NA", None, "blank")])
def test_the_party_na(db, tmp_path, born, party, said):
    text = f"legislator_id,party,born\n1,NA,{born}\n"
    report = db.import_files(write(tmp_path, {"legislators.csv": text})).fetchall()
    assert rows(db, "SELECT party FROM legislators") == [(party,)]
    assert said in str(report)


def test_what_a_spreadsheet_or_a_typist_adds_makes_no_second_id_or_party(db, tmp_path):
    text = 'legislator_id,session,chamber,party\n"14,226",2.021,a,RED\n21.043,2 021,a,Red\n'
    db.import_files(write(tmp_path, {"service.csv": text}))
    query = "SELECT legislator_id, session, party FROM service ORDER BY 1"
    assert rows(db, query) == [("14226", "2021", "Red"), ("21.043", "2021", "Red")]


def test_the_reference_scores_beside_texts_are_read_as_numbers(tmp_path):
    (path,) = write(tmp_path, {"t.csv": "doc_id;text;ref_score\na;x;−1,5\nb;y;1.200,5\nc;z;\n"})
    assert read_table(path, {"doc_id": "VARCHAR"})["ref_score"].to_pylist() == [-1.5, 1200.5, None]


def test_no_word_has_two_meanings_and_doubtful_ones_have_none():
    meanings = defaultdict(set)
    for word, position in WORDS:
        meanings[word].add(position)
    assert [word for word in meanings if len(meanings[word]) > 1 or not word] == []
    assert [position_of(word) for word in ("ΝΑΙ", "Przeciw", "Avstår", "Poissa")] == [0, 1, 2, 3]
    assert {position_of(word) for word in ("jo", "NA", "A", "abs", "No vote", "Con")} == {None}


@given(st.text("ab,= '$", min_size=1).map(lambda text: f"x{' '.join(text.split())}x"))
def test_any_label_can_be_coded(label):
    assert ImportSettings.of(coding=f"yea={escaped(label)},nay=0").coding == {label: 0, "0": 1}


def test_a_dry_run_neither_makes_nor_changes_a_file(tmp_path):
    votes, matrix = write(tmp_path, {"votes.csv": VOTES, "m.csv": "name,1,2\nA,1,0\nB,0,1\n"})
    path = tmp_path / "my file.duckdb"
    assert "2 yea" in invoke("import", path, matrix, "--coding", "yea=1,nay=0", "--dry-run").output
    assert not path.exists()
    legisdb.connect(path).close()
    before = path.read_bytes()
    command = invoke("import", path, votes, matrix, "--dry-run").output.splitlines()[-1]
    assert shlex.split(command)[2:5] == [str(path), str(votes), str(matrix)]
    assert "--dry-run" not in command
    assert path.read_bytes() == before


def test_a_dry_run_in_sql_reports_what_an_import_then_does(db, tmp_path):
    (path,) = write(tmp_path, {"votes.csv": VOTES})
    tried = db.sql(f"CALL import_files('{path}', dry_run := true)").fetchall()
    assert rows(db, "FROM votes") == rows(db, "FROM legisdb_internal.sources") == []
    done = db.import_files(path).fetchall()
    assert [line for line in tried if line[0] not in ("dry_run", "read")] == done


@pytest.mark.parametrize(
    ("case", "coding", "counts"),
    [
        ("one_hot", None, (2, 4, 8)),
        ("file_per_vote", None, (2, 3, 6)),
        ("stata", "yea=1,nay=6", (2, 3, 6)),
    ],
)
def test_the_shared_cases(db, shared, case, coding, counts):
    db.import_files(shared.parent / "cases" / case, coding=coding)
    query = "SELECT count(DISTINCT rollcall_id), count(DISTINCT legislator_id), count(*) FROM votes"
    assert rows(db, query) == [counts]
