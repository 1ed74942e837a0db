"""Open States' layouts, mostly on made-up files."""

import csv
import json
from datetime import date

import pytest
from commands import run, slow_if
from databases import blank, rows
from import_samples import load, snapshot, write, zipped
from statehouse import BILLS, PLACE, bill, people, person, rolls, scraped, vote

from legisdb.errors import InputError
from legisdb.ingest.files import read_documents

HISTORY = [
    ("2031-01-20", "lower", "First reading, referred to Agriculture.", "reading-1"),
    ("2031-01-28", "lower", "Minority; do not pass.", "committee-passage-unfavorable"),
    ("2031-01-29", "lower", "Majority; do pass.", ""),
    ("2031-02-01", "lower", "Third reading, amendment failed", ""),
    ("2031-02-04T02:30:00+00:00", "lower", "Third reading, passed; yeas, 2", "reading-3"),
    ("2031-02-10", "upper", "Introduced, referred Water Committee", "introduction"),
    ("2031-02-20", "upper", "Second reading, passed", "passage"),
    ("2031-02-21", "lower", "Speaker signed.", "passage"),
    ("2031-02-25", "executive", "Signed by Governor", ""),
    ("2031-02-26", "legislature", "Filed with Secretary of State", "introduction"),
]
BILL = bill(HISTORY, ["Ames", "Boyd"], ["Introduced", "Engrossed", "Amendment 1"])
VOTES = [
    vote(["Ames", "Boyd"], ["Cole"], when="2031-02-04T02:30:00+00:00"),
    vote(["Egan", "Ford", "Gray"], when="2031-02-20", chamber="upper"),
]
PRINTED = "HB 7\n1 A fence shall\n2 have\n3 4 wires.\nPage 1\nHB 7\n1 It shall be\n2 tight.\nPage 2"
TABLES = ["legislators", "service", "bills", "sponsors", "rollcalls", "votes", "actions"]


def extracted(note, text):
    return f"Title: \nSource: versions - {note}\nMedia Type: x\n\n{'=' * 80}\n\n{text}"


def archive():
    votes = [
        {key: one[key] for key in ("motion_text", "start_date", "result", "votes")}
        | {"organization__classification": json.loads(one["organization"][1:])["classification"]}
        for one in VOTES
    ]
    names = {"lower": "House", "upper": "Senate"}
    actions = [
        {"organization__name": names.get(at, at), "description": words, "date": day}
        | {"classification": [kind], "order": order}
        for order, (day, at, words, kind) in enumerate(HISTORY)
    ]
    entry = {
        key: value
        for key, value in BILL.items()
        if key not in ("from_organization", "sponsorships")
    }
    entry |= {"jurisdiction_name": "Wyoming", "chamber": "lower", "sponsors": BILL["sponsorships"]}
    entry |= {"actions": actions, "votes": votes, "raw_text": PRINTED, "raw_text_url": "Engrossed"}
    return {"WY/2031/WY_2031_bills.json": json.dumps([entry])}


def one_folder():
    files = {
        f"vote_event_{i}.json": one | {"bill_identifier": None, "bill": "u1"}
        for i, one in enumerate(VOTES)
    }
    files |= {"bill_u1.json": BILL, f"jurisdiction_{PLACE.replace('/', '-')}.json": {}}
    return {name: json.dumps(content) for name, content in files.items()}


def as_csv(session="2031"):
    return {
        "WY_2031_bills.csv": f"id,identifier,title,session_identifier\nb,HB 7,Fences,{session}\n",
        "WY_2031_organizations.csv": f"id,classification,jurisdiction_id\no,lower,{PLACE}\n",
        "WY_2031_votes.csv": "id,motion_text,start_date,organization_id,bill_id,"
        "session_identifier\n"
        f"ocd-vote/1,Third Reading,2031-02-04T02:30:00+00:00,o,b,{session}\n",
        "WY_2031_vote_people.csv": "vote_event_id,option,voter_name,voter_id\n"
        "ocd-vote/1,yes,Ames,ocd-person/ann\nocd-vote/1,yes,Boyd,\nocd-vote/1,no,Cole,\n",
        "WY_2031_bill_actions.csv": "id,bill_id,organization_id,description,date,"
        "classification,order\n"
        "a,b,o,Introduced,2031-01-20,['introduction'],0\n",
    }


def test_a_bill_with_its_history_texts_and_local_dates(db, tmp_path):
    texts = {
        "7_Introduced_extracted.txt": extracted("Introduced", PRINTED),
        "7_Introduced.pdf": "not read",
        "7_Enrolled.pdf": "not a PDF",
        "7_Engrossed.htm": '<html><p>A ((<b style="text-decoration:line-through">wall</b>)) fence',
        "7_Engrossed_extracted.txt": extracted("Engrossed", "A((wall))fence"),
        "7_Amendment_1_extracted.txt": extracted("Amendment 1", "Strike wires."),
    }
    files = {f"{BILLS}/HB0007/files/{name}": text for name, text in texts.items()}
    load(db, tmp_path, people() | scraped(VOTES, BILL) | files)
    assert rows(db, "FROM bills") == [
        ("hb7-wy2031", "wy", "2031", "hb", "7", "Fences", date(2031, 1, 20), "Livestock")
    ]
    assert rows(
        db, "SELECT day(date), stage FROM actions WHERE stage NOT NULL ORDER BY date, 2"
    ) == [
        (20, "introduced"),
        (20, "referred"),
        (29, "reported"),
        (3, "passed_origin"),
        (10, "referred"),
        (20, "passed_second"),
        (25, "enacted"),
    ]
    assert rows(db, "SELECT committee FROM bill_committees ORDER BY 1") == [
        ("House Agriculture",),
        ("Senate Water",),
    ]
    assert rows(db, "SELECT version, text FROM documents ORDER BY date") == [
        ("Introduced", "HB 7\nA fence shall\nhave\n4 wires.\nIt shall be\ntight."),
        ("Engrossed", "A fence"),
    ]
    assert rows(db, "SELECT text FROM amendments") == [("Strike wires.",)]
    assert rows(
        db, "SELECT r.date, version FROM rollcalls AS r JOIN documents USING (doc_id) ORDER BY 1"
    ) == [
        (date(2031, 2, 3), "Engrossed"),
        (date(2031, 2, 20), "Engrossed"),
    ]


def test_every_layout_gives_one_record(tmp_path):
    found = []
    for i, files in enumerate([scraped(VOTES, BILL), one_folder(), archive()]):
        with blank() as db:
            load(db, tmp_path / str(i), people() | files)
            assert rows(db, "SELECT count(*) FROM documents") == [(i == 2,)]
            db.execute("UPDATE rollcalls SET doc_id = NULL")
            found.append(snapshot(db, TABLES))
            assert rolls(db) == ["ann bo / cy", "ed flo gus"]
    assert found[0] == found[1] == found[2]


@pytest.mark.parametrize("order", [1, -1])
def test_csv_and_json_of_one_session_are_one_record(db, tmp_path, order):
    for i, files in enumerate([as_csv("2031.0"), scraped(VOTES, BILL)][::order]):
        load(db, tmp_path / str(i), people() | files)
    assert rolls(db) == ["ann bo / cy", "ed flo gus"]
    assert rows(db, "SELECT DISTINCT session, bill_id FROM rollcalls") == [("2031", "hb7-wy2031")]


def test_sponsors_in_csv_come_by_id_or_by_name(db, tmp_path):
    sponsorships = (
        "bill_id,person_id,name,primary,entity_type\nb,ocd-person/ann,Ames,True,person\n"
        "b,,Ames,False,person\nb,,Boyd,False,person\nb,,Rules,False,organization\n"
    )
    for _ in range(2):
        load(db, tmp_path, people() | as_csv() | {"WY_2031_bill_sponsorships.csv": sponsorships})
        assert rows(db, "SELECT legislator_id, role FROM sponsors ORDER BY 1") == [
            ("ocd-person/ann", "sponsor"),
            ("ocd-person/bo", "cosponsor"),
        ]
    assert rows(db, "SELECT stage FROM actions") == [("introduced",)]


def test_the_list_of_current_members_names_the_voters(db, tmp_path):
    listed = (
        "id,name,current_party,current_chamber\np/a,Ann Ames,Democratic,lower\np/b,Bo Boyd,,lower\n"
    )
    load(db, tmp_path, {"wy.csv": listed} | scraped([vote(["Ames"])]))
    assert rows(db, "SELECT legislator_id, party FROM service") == [("p/a", "D")]


def test_a_state_may_be_given_in_capitals(db, tmp_path):
    listed = "id,name,current_party,current_chamber\np/a,Ann Ames,Democratic,lower\n"
    db.import_files(write(tmp_path, {"members.csv": listed}), legislature="WY")
    offices = rows(db, "SELECT legislature, chamber FROM legisdb_internal.offices")
    assert offices == [("wy", "house")]


def test_next_weeks_set_retracts_a_withdrawn_vote(db, tmp_path):
    votes = [vote(["Ames"], ["Boyd"], when=f"2031-02-{day:02}") for day in range(1, 10)]
    load(db, tmp_path / "week1", people() | scraped(votes, BILL))
    votes[0] = vote(["Boyd"], ["Ames"], when="2031-02-01")
    load(db, tmp_path / "week2", scraped([votes[0], *votes[2:]], BILL), update=True)
    assert rolls(db) == ["bo / ann"] + ["ann / bo"] * 7


def test_two_votes_alike_in_all_but_their_voters_stay_two(db, tmp_path):
    load(db, tmp_path, people() | scraped([vote(["Ames"], ["Boyd"]), vote(["Boyd"], ["Ames"])]))
    assert rolls(db) == ["ann / bo", "bo / ann"]


def test_service_has_each_party_and_ignores_a_role_that_ends_before_it_starts(db, tmp_path):
    parties = [{"name": "Independent"}, {"name": "Democratic", "end_date": "2031-02-10"}]
    ((path, text),) = person("Ann Ames", parties=parties).items()
    slip = {"type": "lower", "jurisdiction": PLACE, "start_date": "2029-01-08", "end_date": "2020"}
    files = {path: f"{text[:-1]}, {json.dumps(slip)}]"} | person("Old Timer", end="2030-01")
    load(db, tmp_path, files | scraped([vote(["Ames"]), vote(["Ames"], when="2031-02-20")]))
    assert rows(db, "SELECT party, start_date, end_date FROM service ORDER BY 2") == [
        ("D", date(2029, 1, 8), date(2031, 2, 9)),
        ("I", date(2031, 2, 10), None),
    ]


def test_a_full_roll_shows_who_did_not_sit(db, tmp_path):
    seats = {"chambers.csv": "legislature,chamber,seats\nwy,house,3\n"}
    votes = [vote(["Ames", "Boyd", "Cole"]), vote(["Ames", "Boyd", "Dunn"], when="2031-02-20")]
    load(db, tmp_path, people() | person("Old Timer") | seats | scraped(votes))
    query = "SELECT legislator_id[12:], start_date::VARCHAR, end_date::VARCHAR FROM service"
    assert rows(db, f"{query} WHERE chamber = 'house' ORDER BY 1") == [
        ("ann", "2029-01-08", None),
        ("bo", "2029-01-08", None),
        ("cy", "2029-01-08", "2031-02-03"),
        ("di", "2031-02-20", None),
    ]


def test_an_archives_names_are_kept_though_no_disk_could_hold_them(db, tmp_path):
    odd = {f"my:texts/{name}": name for name in ("a:b?.txt", "a%3Ab%3F.txt", "con.txt")}
    write(tmp_path, {"wy.zip": zipped(people() | scraped(VOTES, BILL)), "texts.zip": zipped(odd)})
    report = db.import_files(tmp_path / "wy.zip").fetchall()
    assert any("state:wy" in line[1] for line in report)
    assert rolls(db) == ["ann bo / cy", "ed flo gus"]
    texts = read_documents(tmp_path / "texts.zip").to_pylist()
    assert [f"{text['doc_id']}.txt" for text in texts] == [text["text"] for text in texts]
    assert len(texts) == 3


def legiscan(year="2031"):
    return {
        "ls/bills.csv": "bill_id,session_id,bill_number,title,url\n"
        f"1,1,HB0007,Fences,https://legiscan.com/WY/bill/HB0007/{year}\n",
        "ls/rollcalls.csv": "bill_id,roll_call_id,date,chamber,description,yea,nay,nv,absent,"
        "total\n"
        f"1,5,{year}-02-03,House,Third Reading,1,0,0,0,1\n",
    }


@pytest.mark.parametrize("order", ["LegiScan first", "Open States first", "together"])
def test_a_session_from_two_publishers_is_refused(db, tmp_path, order):
    renamed = {
        path: text.replace('"2031"', '"71st"') for path, text in scraped(VOTES, BILL).items()
    }
    first, second = {
        "LegiScan first": (legiscan(), renamed),
        "Open States first": (renamed, legiscan()),
        "together": (people(), renamed | legiscan()),
    }[order]
    load(db, tmp_path / "a", first)
    before = snapshot(db)
    with pytest.raises(InputError, match="would be stored twice"):
        load(db, tmp_path / "b", second)
    assert snapshot(db) == before


def test_each_publisher_may_give_its_own_sessions(db, tmp_path):
    load(db, tmp_path, people() | scraped(VOTES, BILL) | legiscan("2029"))
    assert rows(db, "SELECT DISTINCT session FROM rollcalls ORDER BY 1") == [("2029",), ("2031",)]
    assert rows(db, "SELECT DISTINCT session FROM service") == [("2031",)]


def test_an_import_ends_with_what_the_record_lacks(tmp_path):
    votes = [vote(["Ames", "Nobody"], when=f"2031-02-{day:02}") for day in range(1, 26)]
    files = scraped(votes) | person("Ann Ames", parties=[{}])
    with blank() as db:
        report = load(db, tmp_path / "wy", files)
        assert len(db.import_files(tmp_path / "wy", verbose=True).fetchall()) == 27
    assert [(line[2], line[3]) for line in report if line[0] == "loaded"] == [
        ("openstates_json", 26),
        ("openstates_people", 1),
    ]
    assert [line[1:4:2] for line in report[-3:]] == [
        ("legislators", 1),
        ("unmatched_names", 25),
        ("rollcalls", 25),
    ]
    lines = run("import", tmp_path / "wy.duckdb", tmp_path / "wy").splitlines()
    assert len(lines) < 20
    assert "25 votes under 1 name have no member" in lines[-2]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"start_date": "soon"}, "is not a date"),
        ({"votes": [{"voter_name": "Ames"}]}, "option is missing"),
        ({"votes": "Ames"}, "not a set of fields"),
        ({"organization": "~{"}, "is not a reference"),
    ],
)
def test_a_damaged_vote_is_named(db, tmp_path, change, message):
    with pytest.raises(InputError, match=rf"000\.json: .*{message}"):
        load(db, tmp_path, scraped([vote(["Ames"]) | change]))


def test_a_vote_alone_needs_its_state(db, tmp_path):
    (path,) = write(tmp_path, {"vote.json": json.dumps(vote(["Ames"]))})
    with pytest.raises(InputError, match="--legislature"):
        db.import_files(path)
    db.import_files(path, legislature="wy")
    assert rows(db, "SELECT legislature, bill_id FROM rollcalls") == [("wy", "hb7-wy2031")]


@pytest.mark.parametrize("state", ["wy", slow_if(True, "nd"), slow_if(True, "wa")])
def test_a_real_session_gives_the_expected_counts(db, shared, state):
    name = f"openstates_json/{state}.zip"
    with (shared / "states" / "expected.csv").open(newline="") as file:
        expected = next(row for row in csv.DictReader(file) if row["zip"] == name)
    db.import_files(shared / "states" / name)
    counts = {
        "bills": "count(*) FROM bills",
        "vote_events": "count(*) FROM rollcalls",
        "committee_events": "count(*) FROM rollcalls WHERE venue = 'committee'",
        "yes_stated": "count(*) FROM votes WHERE position = 'yea'",
        "no_stated": "count(*) FROM votes WHERE position = 'nay'",
        "people": "count(*) FROM legislators WHERE legislator_id LIKE 'ocd-%'",
        "bills_with_text": "count(DISTINCT bill_id) FROM documents",
    }
    for column, query in counts.items():
        assert rows(db, f"SELECT {query}") == [(int(expected[column]),)], column
    assert rows(db, "FROM unmatched_names WHERE n_votes > 0") == []
    assert rows(db, "FROM tally_differences") == []
    if state == "nd":
        others = shared / "north_dakota_2025" / "tables" / "votes.parquet"
        query = """
            SELECT legislator_id, position::VARCHAR, count(*) FROM {}
            WHERE position IN ('yea', 'nay') GROUP BY ALL ORDER BY ALL
        """
        assert (
            rows(db, query.format("votes"))
            == db.execute(query.format("read_parquet(?)"), [str(others)]).fetchall()
        )
