"""Publishers' real files against the totals that they, or the official record, state."""

import csv
import difflib
import re
from contextlib import ExitStack
from functools import cache

import pytest
from databases import blank, rows
from import_samples import snapshot, tally

import legisdb
from legisdb.ingest.files import read_text

POSITIONS = ("yea", "nay", "present", "absent")
CODINGS = {"114_congress.csv": "yea=1,nay=0,absent=0.5"}
FORMATS = [
    "house_clerk_xml",
    "senate_lis_xml",
    "voteview_csv",
    "congress_json",
    "govtrack_xml",
    "kh_ord",
    "legiscan_json",
    "legiscan_csv",
    "openstates_csv",
    "howtheyvote_csv",
    "wide_matrix",
]
JOINED = {
    "h7-113.2013": ("hr41-113-eh", 354, 67),
    "h30-113.2013": ("hr325-113-eh", 285, 144),
    "h154-113.2013": ("hr45-113-eh", 229, 195),
    "h458-113.2013": ("hr2775-113-eh", 235, 191),
    "h550-113.2013": ("hr2775-113-eas", 285, 144),
    "s1-113.2013": ("sres15-113-ats", 78, 16),
    "s11-113.2013": ("hr325-113-eh", 64, 34),
    "s113-113.2013": ("s743-113-es", 69, 27),
    "s219-113.2013": ("hr2775-113-eas", 81, 18),
}


@pytest.fixture(scope="module")
def formats(shared):
    return shared / "formats"


def rollcall_of(db, line):
    name, _, number = line["roll_call"].rpartition("=")
    if line["format"] == "wide_matrix":
        return number
    if name:
        chamber, congress = re.search(r"/(\w)\D*(\d+)", line["file"]).groups()
        number = f"{chamber.upper()}{congress}-{number}"
    tied = rows(db, f"SELECT rollcall_id FROM rollcall_ids WHERE id = '{number}'")
    scheme = {"kh": "voteview:", "legiscan": "legiscan:", "howtheyvote": "ep:"}
    return tied[0][0] if tied else scheme.get(line["format"].partition("_")[0], "") + number


@pytest.fixture
def stack():
    with ExitStack() as opened:
        yield opened


@pytest.mark.parametrize("name", FORMATS)
def test_every_expected_total(formats, stack, name):
    @cache
    def imported(path):
        db = stack.enter_context(blank())
        coding = CODINGS.get(path.name, "yea=1,nay=-1,absent=0") if name == "wide_matrix" else None
        db.import_files(path, coding=coding)
        return db

    with (formats / "expected.csv").open(encoding="utf-8") as file:
        lines = [line for line in csv.DictReader(file) if line["format"] == name]
    assert lines
    bare = name in ("kh_ord", "wide_matrix")
    for line in lines:
        db = imported(formats / (line["file"] if bare else name))
        if not line["roll_call"]:
            with pytest.raises(legisdb.InputError, match=line["file"]):
                db.import_files(formats / line["file"])
            continue
        rollcall = rollcall_of(db, line)
        expected, counted = [line[position] for position in POSITIONS], tally(db, rollcall)
        if line["recount"].startswith("DIFFERS"):
            expected = re.findall(r"\d+", line["recount"])
        elif name == "howtheyvote_csv":  # the set has no members' votes
            counted = rows(
                db, f"FROM legisdb_internal.stated_totals WHERE rollcall_id = '{rollcall}'"
            )[0][2:]
        elif "includes the Vice President" in line["note"]:
            expected[0] = int(expected[0]) - 1
        assert all(n == "" or int(n) == c for n, c in zip(expected, counted, strict=False)), line
        if not bare:
            columns = "chamber, date::VARCHAR, coalesce(bill_id, '')"
            query = f"SELECT {columns} FROM rollcalls WHERE rollcall_id = '{rollcall}'"
            ((chamber, day, bill),) = rows(db, query)
            wanted = line["bill"].lower().replace(" ", "")
            assert (chamber, day) == (line["chamber"], line["date"])
            assert bill.lower() == wanted or (wanted and bill.startswith(f"{wanted}-")), line
            differing = {row[0] for row in rows(db, "FROM tally_differences")}
            assert differing == ({"s33-116.2020"} if name == "govtrack_xml" else set())


@pytest.mark.slow
def test_six_measures_are_the_same_from_each_source(formats):
    crosswalk = [formats / "congress_legislators" / "id_crosswalk.parquet"]
    texts = formats / "govinfo_bill_text"
    sources = {
        "official": [formats / "house_clerk_xml" / "2013", formats / "senate_lis_xml", texts],
        "json": [formats / "congress_json" / "113"],
        "govtrack": [formats / "govtrack_xml" / "govtrack_ids", *texts.glob("*.htm")],
        "voteview": [*(formats / "voteview_csv").glob("S113*"), texts],
    }
    seen, found = {}, []
    for step, (name, paths) in zip([1, -1, -1, 1], sources.items(), strict=True):
        with blank() as db:
            for group in [crosswalk, paths][::step]:
                db.import_files(group)
            found.append(0)
            for rollcall, (text, *totals) in JOINED.items():
                where = f"WHERE rollcall_id = '{rollcall}'"
                if about := rows(db, f"SELECT doc_id, is_passage, date FROM rollcalls {where}"):
                    assert (*about[0][:2], tally(db, rollcall)[:2]) == (text, True, totals)
                    record = (about, rows(db, f"FROM votes {where} ORDER BY ALL"))
                    assert seen.setdefault(rollcall, record) == record, (name, rollcall)
                    found[-1] += 1
    assert found == [9, 9, 5, 4]


@pytest.mark.parametrize("step", [1, -1])
def test_a_bare_ord_file_never_doubles_the_official_votes(db, formats, step):
    for path in ["kh_ord/H113_votes.ord", "house_clerk_xml/2013"][::step] * 2:
        db.import_files(formats / path)
    assert rows(db, "SELECT count(*) FROM rollcalls") == [(1202 + 1,)]  # and one quorum call
    ties = dict(rows(db, "SELECT id, rollcall_id FROM rollcall_ids WHERE inferred"))
    assert len(ties) == 6
    assert [ties[f"H113-{n}"] for n in (6, 29, 153)] == [f"h{n}-113.2013" for n in (7, 30, 154)]


@pytest.mark.slow
def test_the_119th_congress_is_one_record_in_either_order(formats):
    paths = ["legiscan_json", "voteview_csv/H119_members.csv", "house_clerk_xml/2025"]
    paths += ["congress_legislators/legislators-current.csv", "congress_json/119", "senate_lis_xml"]
    records = []
    for step in (1, -1):
        with blank() as db:
            for path in paths[::step]:
                db.import_files(formats / path)
            assert tally(db, "h6-119.2025") == [264, 159, 0, 11]
            records.append(snapshot(db))
    assert records[0] == records[1]


def test_a_suspension_needs_two_thirds_though_voteview_does_not_say(db, formats):
    db.import_files(formats / "voteview_csv" / "H119_rollcalls.csv")
    query = "SELECT DISTINCT requires FROM rollcalls WHERE question LIKE '%Suspend the Rules%'"
    assert rows(db, query) == [("2/3",)]


def test_a_party_switcher_is_one_person(db, formats):
    for kind in ("votes", "members"):
        db.import_files(formats / "voteview_csv" / f"S118_{kind}.csv")
    query = "SELECT DISTINCT legislator_id FROM legislator_ids WHERE id IN ('40915', '90915')"
    assert rows(db, query) == [("M001183",)]
    assert rows(db, "SELECT count(*) FROM votes WHERE legislator_id = 'M001183'") == [(691,)]


def test_committee_votes_are_told_from_the_floors(db, formats):
    db.import_files(formats / "legiscan_csv")
    assert rows(db, "SELECT count(*) FROM rollcalls WHERE category = 'committee'") == [(3886,)]


def test_a_bills_three_forms_give_the_same_body_and_no_sponsor(formats):
    pages = list((formats / "govinfo_bill_text").glob("*.htm"))
    assert sum(len(list(page.parent.glob(f"{page.stem}.*"))) > 1 for page in pages) > 1
    for page in pages:
        forms = [read_text(path) for path in page.parent.glob(f"{page.stem}.*")]
        assert not any(re.search(r"Mr\. |Attest|public domain|Be it enacted", t) for t in forms)
        first, *others = (sorted(re.findall(r"\w+", text.lower())) for text in forms)
        for words in others:
            assert difflib.SequenceMatcher(None, first, words).quick_ratio() > 0.97, page


def test_both_layouts_of_a_bills_status_agree(formats):
    records = []
    for layout in ("pre2023", "v3"):
        with blank() as db:
            db.import_files(formats / "govinfo_billstatus" / layout / "BILLSTATUS-117s35.xml")
            records.append(
                snapshot(db, ["sponsors"])
                | {"bills": rows(db, "SELECT * EXCLUDE (title) FROM bills")}
            )
    assert records[0] == records[1]
    assert ("s35-117", "V000128", "sponsor") in [row[:3] for row in records[0]["sponsors"]]
