"""Bills' histories, committees and amendments from each publisher, mostly on made-up files."""

import base64
import csv
import json

import import_samples as samples
import pytest
from databases import blank, rows
from import_samples import clerk, senate, snapshot, vote_json, write

STAGES = """SELECT day(date), chamber, stage FROM actions WHERE stage IS NOT NULL
ORDER BY date, stage"""
LINKS = """SELECT rollcall_id, amendment_id, kind, yea_supports, bill_id, legislator_id, purpose
FROM rollcall_amendments JOIN amendments USING (amendment_id) ORDER BY ALL"""
TABLES = ["actions", "bill_committees", "amendments", "rollcall_amendments"]
STEPS = [
    "Referred to the House Committee on Ferries.",
    "Referred to the Subcommittee on Docks.",
    "Reported (Amended) by the Committee on Ferries. H. Rept. 113-2.",
    "Rule H. Res. 4 passed House.",
    "On motion to suspend the rules and pass the bill Failed by the Yeas and Nays: 1 - 1.",
    "On motion to recommit with instructions Failed by recorded vote: 1 - 1 (Roll no. 3).",
    "On passage Passed by recorded vote: 2 - 0 (Roll no. 4). (text: CR H12)",
    "Passed Senate with an amendment by Unanimous Consent.",
    "On motion that the House agree to the Senate amendment Agreed to by voice vote.",
    "Vetoed by President.",
    "Passed House over veto: 2 - 0 (Roll no. 9).",
    "Became Public Law No: 113-7.",
]
DATED = [(f"2013-01-{day}", text) for day, text in enumerate(STEPS, 11)]
AMENDMENT_VOTE = (
    "On agreeing to the Ames amendment (A001) Failed by recorded vote: 1 - 1 (Roll no. 2)."
)


def status():
    def items(steps):
        return "".join(
            f"<item><actionDate>{d}</actionDate><text>{t}</text></item>" for d, t in steps
        )

    repeat = [("2013-01-17", f"Passed/agreed to in House: {STEPS[6]}")]
    extra = f"""<actions>{items(sorted(DATED + repeat, reverse=True))}</actions>
<committees><item><name>Ferries Committee</name><chamber>House</chamber></item></committees>
<amendments><amendment><number>31</number><type>HAMDT</type><purpose>To add docks.</purpose>
<sponsors><item><bioguideId>A000001</bioguideId></item></sponsors>
<actions><actions>{items([("2013-02-04", AMENDMENT_VOTE)])}</actions></actions>
</amendment></amendments></bill>"""
    return samples.STATUS.replace("</bill>", extra)


def bill_json():
    bill = {"bill_id": "hr9-113", "bill_type": "hr", "number": "9", "congress": "113"}
    bill |= {"introduced_at": "2013-01-10", "committees": [{"committee": "House Ferries"}]}
    return json.dumps(bill | {"actions": [{"acted_at": d, "text": t} for d, t in DATED]})


def legiscan_bill(state, number, steps, **more):
    history = [dict(zip(["date", "chamber", "action"], step, strict=True)) for step in steps]
    url = f"https://legiscan.com/{state}/bill/{number}/2013"
    bill = {"bill_id": 70, "change_hash": "0", "bill_number": number, "url": url}
    return json.dumps({"bill": bill | {"history": history} | more})


FEDERAL = {
    "status.xml": status(),
    "bill.json": bill_json(),
    "legiscan.json": legiscan_bill(
        "US",
        "HB9",
        [(day, "", text) for day, text in DATED],
        progress=[{"date": "2013-01-10", "event": 1}],
        referrals=[{"chamber": "H", "name": "Ferries"}],
        status=4,
    ),
}


@pytest.mark.parametrize("names", [[name] for name in FEDERAL] + [list(FEDERAL)], ids=str)
def test_a_bill_of_congress_has_one_history_from_any_source(db, tmp_path, names):
    db.import_files(write(tmp_path, {name: FEDERAL[name] for name in names}))
    assert rows(db, STAGES) == [
        (10, "house", "introduced"),
        (11, "house", "referred"),
        (13, "house", "reported"),
        (15, "house", "failed"),
        (17, "house", "passed_origin"),
        (18, "senate", "passed_second"),
        (20, None, "vetoed"),
        (22, None, "enacted"),
    ]
    assert rows(db, "SELECT count(*) FROM actions") == [(len(STEPS) + 1,)]
    assert rows(db, "FROM bill_committees") == [("hr9-113", "House Ferries")]


def house_amendment():
    text = clerk(2, [("A000001", "Aye"), ("B000002", "No")], "On Agreeing to the Amendment")
    about = "<amendment-num>1</amendment-num><amendment-author>Smith of Utah Amendment No. 5"
    text = text.replace("<vote-type>", f"{about}</amendment-author><vote-type>")
    return text.replace('state="OH"', 'state="UT"', 1)


def test_the_clerks_amendment_is_the_librarys_in_either_order(tmp_path):
    paths = write(tmp_path, {"roll.xml": house_amendment(), "status.xml": status()})
    for order in (paths, paths[::-1]):
        with blank() as db:
            db.import_files(order[0])
            name = "hr9-113.a001" if order is paths else "hamdt31-113"
            assert [link[1::4] for link in rows(db, LINKS)] == [(name, "A000001")]
            db.import_files(order[1])
            link = ("h2-113.2013", "hamdt31-113", "amendment", True, "hr9-113", "A000001")
            assert rows(db, LINKS) == [(*link, "To add docks.")]
            before = snapshot(db, TABLES)
            db.import_files(paths)
            assert snapshot(db, TABLES) == before and len(before["amendments"]) == 1


def test_a_yea_on_tabling_opposes_the_amendment(db, tmp_path):
    about = """<vote_title>Motion to Table Lee Amdt. No. 14</vote_title><amendment>
<amendment_number>S.Amdt. 14</amendment_number><amendment_purpose>To add docks.</amendment_purpose>
<amendment_to_document_number>S. 7</amendment_to_document_number></amendment><count>"""
    text = senate(2, [("S001", "Nay")]).replace("On Passage of the Bill", "On the Motion to Table")
    db.import_files(write(tmp_path, {"vote.xml": text.replace("<count>", about)}))
    link = ("s2-113.2013", "samdt14-113", "table", False, "s7-113", "lis:S001", "To add docks.")
    assert rows(db, LINKS) == [link]


def test_an_amendments_own_file_and_its_vote(db, tmp_path):
    step = "Amendment SA 14 not agreed to in Senate by Yea-Nay Vote. 1 - 1. Record Vote Number: 2."
    amendment = {"amendment_id": "samdt14-113", "amendment_type": "samdt", "congress": "113"}
    amendment |= {"amends_bill": {"bill_type": "s", "number": 7}, "purpose": "To add docks."}
    amendment |= {"sponsor": {"bioguide_id": "C000003", "name": "Cole, Al"}}
    amendment |= {"actions": [{"acted_at": "2013-02-07", "text": step}]}
    cloture = json.loads(vote_json(3, {"Yea": [{"id": "S001"}]}, "On the Cloture Motion"))
    files = {"a.json": amendment, "v.json": cloture | {"amendment": {"number": 14, "type": "s"}}}
    db.import_files(write(tmp_path, {name: json.dumps(data) for name, data in files.items()}))
    about = (True, "s7-113", "C000003", "To add docks.")
    assert rows(db, LINKS) == [
        ("s2-113.2013", "samdt14-113", "amendment", *about),
        ("s3-113.2013", "samdt14-113", "cloture", *about),
    ]


def test_motions_and_votes_on_taking_up_the_measure(db, tmp_path):
    questions = [
        "On Motion to Recommit with Instructions",
        "On Ordering the Previous Question",
        "On Passage",
        "Table Motion to Reconsider",
        "On Motion to Concur in the Senate Amendment",
    ]
    rolls = {f"{n}.xml": clerk(n, [("A000001", "Yea")], q) for n, q in enumerate(questions, 1)}
    db.import_files(write(tmp_path, rolls | {"status.xml": samples.STATUS}))
    assert rows(db, LINKS) == [
        ("h1-113.2013", "h1-113.2013.m", "recommit", True, "hr9-113", None, None),
        (
            "h2-113.2013",
            "hr9-113.measure",
            "previous_question",
            True,
            "hr9-113",
            "A000001",
            "Ferry Act",
        ),
    ]


def test_legiscans_csv_gives_a_states_history(db, tmp_path):
    steps = [
        ("House", "Introduced By Representative Ames"),
        ("House", "Referred To Committee On Ferries"),
        ("House", "Reported With Recommendation Without Amendment"),
        ("House", "Referred To Second Reading"),
        ("House", "Amendment(s) Defeated"),
        ("House", "Passed; Given Immediate Effect Roll Call # 3"),
        ("Senate", "Passed By House With Immediate Effect"),
        ("Senate", "Passed by for the day"),
        ("Senate", "Passed Roll Call # 9"),
        ("House", "Approved By The Governor With Line Item(s) Vetoed"),
    ]
    lines = [f"70,2025-03-{n:02},{where},{n},{text}\n" for n, (where, text) in enumerate(steps, 1)]
    history = "bill_id,date,chamber,sequence,action\n" + "".join(reversed(lines))
    write(tmp_path, samples.LEGISCAN_CSV | {"history.csv": history})
    db.import_files(tmp_path)
    assert [(day, stage) for day, _, stage in rows(db, STAGES)] == [
        (1, "introduced"),
        (2, "referred"),
        (3, "reported"),
        (6, "passed_origin"),
        (9, "passed_second"),
        (10, "enacted"),
    ]
    assert rows(db, "SELECT day(introduced), committee FROM bills, bill_committees") == [
        (1, "House Ferries")
    ]


@pytest.mark.parametrize(
    ("number", "words", "code", "stage"),
    [
        ("HB1", "Words that no rule knows", 4, "enacted"),
        ("HB1", "Words that no rule knows", 5, "vetoed"),
        ("HB1", "Passed the subcommittee's review", 1, "introduced"),
        ("HB1", "Passed muster", 1, "introduced"),
        ("HR1", "Words that no rule knows", 4, "passed_origin"),
        ("HCR1", "Adopted", 4, "passed_second"),
    ],
)
def test_legiscans_status_has_the_last_word(db, tmp_path, number, words, code, stage):
    steps = [("2013-03-01", "H", words)]
    bill = legiscan_bill("OH", number, steps, status=code, status_date="2013-04-01")
    db.import_files(write(tmp_path, {"bill.json": bill}))
    assert rows(db, "SELECT stage FROM bill_status") == [(stage,)]


def test_legiscans_texts_and_amendments(db, tmp_path):
    def encoded(kind, words, **ids):
        doc = base64.b64encode(f"<p>{words}</p>".encode()).decode()
        about = {"bill_id": 70, "mime": "text/html", "mime_id": 1, "date": "0000-00-00", "doc": doc}
        return json.dumps({"status": "OK", kind: ids | about})

    listed = {"amendments": [{"amendment_id": 6, "title": "Floor 1", "description": ""}]}
    files = {
        "bill/HB1.json": legiscan_bill(
            "OH", "HB1", [], subjects=[{"subject_name": "Boats"}], **listed
        ),
        "text/5.json": encoded("text", "Ferries are free.", doc_id=5, type="Introduced"),
        "amendment/6.json": encoded("amendment", "Strike free.", amendment_id=6),
    }
    write(tmp_path, files)
    db.import_files(tmp_path)
    assert rows(db, "SELECT subject, version, text FROM bills JOIN documents USING (bill_id)") == [
        ("Boats", "Introduced", "Ferries are free.")
    ]
    assert rows(db, "FROM amendments") == [
        ("legiscan:6", "hb1-oh2013", None, "Floor 1", "Strike free.")
    ]


def test_coded_values_are_read_in_any_case_or_width(tmp_path):
    clean = samples.LEGISCAN_CSV | {"roll.xml": house_amendment(), "status.xml": status()}
    changes = {
        ",D,Rep,HD-001": ",d.,ｒｅｐ.,hd－００１",
        ",House,": ",ＨＯＵＳＥ.,",
        "5,HB1,": "5,ｈｂ１.,",
        'party="D"': 'party="d."',
        'state="UT"': 'state="ｕｔ"',
        "A000001": "a000001",
        "H R 9": "ｈ ｒ ９",
    }
    odd = dict(clean)
    for old, new in changes.items():
        assert any(old in text for text in odd.values())
        odd = {name: text.replace(old, new) for name, text in odd.items()}
    found = []
    for name, files in {"clean": clean, "odd": odd}.items():
        write(tmp_path / name, files)
        with blank() as db:
            db.import_files(tmp_path / name)
            found.append(snapshot(db, samples.RECORD + TABLES))
    assert found[0] == found[1] and len(found[0]["votes"]) == 4


def test_real_bills_reach_their_known_ends(db, shared):
    formats = shared / "formats"
    folders = ["govinfo_billstatus", "congress_json/113/bills", "legiscan_json"]
    db.import_files([formats / name for name in folders])
    found = dict(rows(db, "SELECT bill_id, stage FROM bill_status WHERE stage IS NOT NULL"))
    assert found == {
        **dict.fromkeys(["hr41-113", "hr325-113", "hr2775-113", "s5-119"], "enacted"),
        **dict.fromkeys(["hr45-113", "s743-113", "sres15-113", "hr1-117"], "passed_origin"),
        **dict.fromkeys(["s35-117", "hr29-119", "hres5-119"], "passed_origin"),
        "sjres8-114": "vetoed",
    }


def test_michigan_gives_the_expected_counts(michigan, shared):
    with (shared / "states" / "expected.csv").open(encoding="utf-8") as file:
        expected = [row for row in csv.DictReader(file) if row["zip"].startswith("michigan")]
    names = ["bills", "vote_events", "floor_events", "yes_rows", "no_rows", "people"]
    counts = """SELECT
        (SELECT count(*) FROM bills WHERE session = $1),
        (SELECT count(*) FROM rollcalls WHERE session = $1),
        (SELECT count(*) FROM rollcalls WHERE session = $1 AND venue = 'floor'),
        count(*) FILTER (position = 'yea'), count(*) FILTER (position = 'nay'),
        count(DISTINCT legislator_id)
    FROM bill_votes WHERE session = $1"""
    assert len(expected) == 3
    for row in expected:
        found = michigan.execute(counts, [row["session"][:4]]).fetchone()
        assert found == tuple(int(row[name]) for name in names)
