"""Publishers' formats, and one record from several of them, on made-up files."""

import itertools
import json
from datetime import date

import import_samples as samples
import pytest
from databases import blank, rows
from import_samples import clerk, ord_file, senate, snapshot, tally, vote_json, write

from legisdb import InputError


@pytest.mark.parametrize("name", samples.ONE_TO_ONE)
def test_each_format_gives_its_votes_once(db, tmp_path, name):
    write(tmp_path, samples.ONE_TO_ONE[name])
    db.import_files(tmp_path)
    ((rollcall,),) = rows(db, "SELECT rollcall_id FROM rollcalls")
    assert tally(db, rollcall) == [1, 1, 0, 0]
    assert rows(db, "SELECT count(*) FROM legislators") == [(2,)]
    assert rows(db, "FROM tally_differences") == []
    before = snapshot(db)
    assert {line[0] for line in db.import_files(tmp_path).fetchall()} == {"loaded"}
    assert snapshot(db) == before


def test_voteview_and_the_official_record_are_one_roll_call(db, tmp_path):
    files = dict(samples.VOTEVIEW)
    files["S113_votes.csv"] += "113,Senate,1,3,2,\n113,Senate,1,99911,1,\n"
    db.import_files(write(tmp_path, files))
    db.import_files(write(tmp_path, samples.ONE_TO_ONE["senate"]))
    assert rows(db, "SELECT rollcall_id FROM rollcalls") == [("s2-113.2013",)]
    assert tally(db, "s2-113.2013") == [1, 1, 0, 0]
    assert rows(db, "SELECT kind, legislator_id, position FROM other_positions ORDER BY 1") == [
        ("pair", "icpsr:3", "yea"),
        ("president", None, "yea"),
    ]


def test_the_vice_president_is_no_senator(db, tmp_path):
    votes = {"Yea": ["VP", {"id": "S001"}], "Nay": [{"id": "S002"}]}
    db.import_files(write(tmp_path, {"data.json": vote_json(1, votes)}))
    assert rows(db, "SELECT legislator_id FROM legislators ORDER BY 1") == [
        ("lis:S001",),
        ("lis:S002",),
    ]
    assert tally(db, "s1-113.2013") == [1, 1, 0, 0]
    assert rows(db, "SELECT kind, position FROM other_positions") == [("tie_break", "yea")]


def test_yes_has_several_names_and_an_election_has_none(db, tmp_path):
    pairs = [("Yea", "Nay"), ("Aye", "No"), ("Guilty", "Not Guilty"), ("Smith", "Jones")]
    for n, (first, second) in enumerate(pairs, 1):
        votes = {first: [{"id": "S001"}], second: [{"id": "S002"}]}
        write(tmp_path, {f"{n}.json": vote_json(n, votes)})
    db.import_files(tmp_path)
    assert [tally(db, f"s{n}-113.2013") for n in range(1, 5)] == [[1, 1, 0, 0]] * 3 + [[0] * 4]
    assert rows(
        db, "SELECT yea_label, nay_label, category FROM rollcalls ORDER BY rollcall_id"
    ) == [
        *((*pair, "passage") for pair in pairs[:3]),
        (None, None, "election"),
    ]
    assert rows(db, "SELECT label FROM other_positions ORDER BY 1") == [("Jones",), ("Smith",)]


def test_a_state_roll_that_contradicts_its_totals(db, tmp_path):
    roll = ["yes,Lee,p/lee", "no,Lee,p/lee", "yes,Kim,p/kim", "yes,Certification,"]
    files = {
        "OH_9_votes.csv": "id,motion_text,start_date\nv1,Pass,2025-03-04\nv2,Pass,2025-03-04\n",
        "OH_9_vote_counts.csv": "vote_event_id,option,value\nv1,yes,2\nv1,no,1\n",
        "OH_9_vote_people.csv": "vote_event_id,option,voter_name,voter_id\n"
        + "".join(f"{event},{line}\n" for event in ("v1", "v2") for line in roll),
    }
    db.import_files(write(tmp_path, files))
    assert rows(db, "FROM tally_differences") == [("v1", "openstates_csv", "yea", 2, 3)]
    assert rows(db, "SELECT row_key, other FROM discrepancies WHERE kind = 'ambiguous'") == [
        (event, "cannot be told apart: Lee, Lee") for event in ("v1", "v2")
    ]
    assert tally(db, "v1") == tally(db, "v2") == [3, 1, 0, 0]


def test_a_vacated_vote_a_byte_order_mark_and_an_error_page(db, tmp_path):
    files = {"roll001.xml": "\ufeff" + clerk(1, [("A000001", "Yea")]), "roll002.xml": clerk(2, [])}
    *_, page = write(tmp_path, files | {"roll003.xml": "<!DOCTYPE html><html>Not found</html>"})
    for _ in range(2):
        report = db.import_files(tmp_path).fetchall()
        assert [item for status, item, *_ in report if status == "skipped"] == [str(page)]
    assert rows(db, "SELECT category FROM rollcalls") == [("passage",), ("vacated",)]
    assert rows(db, "FROM votes") == [("h1-113.2013", "A000001", "yea")]
    with pytest.raises(InputError, match=r"roll003\.xml: is an HTML page"):
        db.import_files(page)


def test_members_with_blank_ids_and_one_surname_stay_apart(db, tmp_path):
    votes = [("0000000", "Yea"), ("0000000", "Nay"), ("", "Yea")]
    db.import_files(write(tmp_path, {"a.xml": clerk(1, votes), "b.xml": clerk(2, votes)}))
    assert rows(db, "SELECT count(DISTINCT legislator_id) FROM votes") == [(3,)]
    assert tally(db, "h1-113.2013") == tally(db, "h2-113.2013") == [2, 1, 0, 0]


@pytest.mark.slow
def test_every_order_of_import_gives_one_record(tmp_path):
    official = {"a.xml": senate(2, [("S001", "Yea"), ("S002", "Nay")])}
    others = {"a.ord": ord_file({1: "11", 2: "61"}), "people.json": json.dumps(samples.PEOPLE)}
    *_, members, numbers, votes = paths = write(tmp_path, official | others | samples.VOTEVIEW)
    with blank() as db:
        db.import_files(paths)
        expected = snapshot(db)
        assert rows(
            db, "SELECT DISTINCT rollcall_id, legislator_id FROM votes ORDER BY ALL"
        ) == list(itertools.product(["s2-113.2013", "voteview:S113-2"], ["C000003", "D000004"]))
    groups = [[paths[0]], [paths[1], votes], [paths[2], members], [numbers]]
    for order in list(itertools.permutations(groups))[::4]:
        with blank() as db:
            for group in order:
                db.import_files(group)
            assert snapshot(db) == expected, order


def test_a_wrong_match_is_undone_by_the_file_that_knows(db, tmp_path):
    official = {"a.xml": senate(2, [("S001", "Yea"), ("S002", "Nay")])}
    db.import_files(write(tmp_path, official | {"a.ord": ord_file({1: "61", 2: "16"})}))
    assert rows(db, "SELECT id, inferred FROM rollcall_ids") == [("S113-2", True)]
    assert rows(db, "SELECT count(*) FROM votes") == [(4,)]
    db.import_files(write(tmp_path, samples.VOTEVIEW)[1])
    assert rows(db, "SELECT id, inferred FROM rollcall_ids") == [("S113-1", False)]
    assert rows(db, "FROM votes ORDER BY ALL") == [
        ("s2-113.2013", "lis:S001", "yea"),
        ("s2-113.2013", "lis:S002", "nay"),
        ("voteview:S113-2", "icpsr:1", "yea"),
        ("voteview:S113-2", "icpsr:2", "nay"),
    ]


def test_a_provisional_id_is_rekeyed_in_results_too(db, tmp_path):
    for n in range(30):
        votes = [(f"S00{m}", "Yea" if m > 1 + n % 7 else "Nay") for m in range(1, 10)]
        write(tmp_path, {f"rolls/{n}.xml": senate(n + 1, votes)})
    db.import_files(tmp_path)
    db.fit_ideal_points("m")
    db.import_files(write(tmp_path, {"people.json": json.dumps(samples.PEOPLE)}))
    first = "SELECT DISTINCT legislator_id FROM {} ORDER BY 1 LIMIT 3"
    for table in ("ideal_points", "votes", "service", "legislators"):
        assert rows(db, first.format(table)) == [("C000003",), ("D000004",), ("lis:S003",)]


def test_precedence_settles_a_difference_and_a_new_edition_needs_update(db, tmp_path):
    db.import_files(write(tmp_path, {"a.json": vote_json(2, {"Nay": [{"id": "S001"}]})}))
    db.import_files(write(tmp_path, {"a.xml": senate(2, [("S001", "Yea")])}))
    assert rows(db, "SELECT kept, other FROM discrepancies WHERE field = 'position'") == [
        ("yea", "nay")
    ]
    edition = write(tmp_path, {"a.xml": senate(2, [("S001", "Present")])})
    with pytest.raises(InputError, match="--update"):
        db.import_files(edition)
    db.import_files(edition, update=True)
    assert tally(db, "s2-113.2013") == [0, 0, 1, 0]


@pytest.mark.parametrize("step", [1, -1])
def test_a_users_row_patches_a_publishers_roll(db, tmp_path, step):
    roll = clerk(1, [(f"A00000{n}", "Yea") for n in range(1, 6)])
    patch = "rollcall_id,legislator_id,position\nh1-113.2013,A000002,nay\n"
    for path in write(tmp_path, {"a.xml": roll, "votes.csv": patch})[::step]:
        db.import_files(path)
    assert tally(db, "h1-113.2013") == [4, 1, 0, 0]
    assert rows(db, "SELECT count(*) FROM legislators") == [(5,)]


def test_a_vote_is_linked_to_the_text_of_its_day_whenever_that_arrives(db, tmp_path):
    votes = [("A000001", "Yea")]
    files = {"1.xml": clerk(1, votes), "2.xml": clerk(2, votes, "On Motion to Recommit")}
    files["3.xml"] = clerk(
        3, votes, "On Motion to Concur in the Senate Amendment", day="9-May-2013"
    )
    files["ih.xml"] = samples.bill_xml("ih", "are taxed", "20130110")
    db.import_files(write(tmp_path, files | {"status.xml": samples.STATUS}))
    links = "SELECT doc_id FROM rollcalls ORDER BY rollcall_id"
    assert rows(db, links) == [("hr9-113-ih",), (None,), (None,)]
    later = {"eh.htm": samples.BILL_PAGE, "eas.xml": samples.bill_xml("eas", "sail", "20130501")}
    db.import_files(write(tmp_path, later))
    assert rows(db, links) == [("hr9-113-eh",), (None,), ("hr9-113-eas",)]
    assert rows(db, "SELECT text FROM documents ORDER BY date") == [
        ("1. Ferries are taxed",),
        ("SECTION 1. Boats & ferries are free.",),
        ("1. Ferries sail",),
    ]
    assert rows(db, "SELECT legislator_id, role, joined FROM sponsors ORDER BY 1") == [
        ("A000001", "sponsor", date(2013, 1, 10)),
        ("B000002", "cosponsor", date(2013, 1, 20)),
    ]


def test_legiscans_two_forms_are_one_record(db, tmp_path):
    write(tmp_path, samples.LEGISCAN_CSV | samples.LEGISCAN_JSON)
    db.import_files(tmp_path)
    assert rows(db, "SELECT rollcall_id, bill_id, chamber, is_passage FROM rollcalls") == [
        ("legiscan:900", "hb1-oh2025", "house", True)
    ]
    assert tally(db, "legiscan:900") == [1, 1, 0, 0]


def test_open_states_people_and_sponsors(db, tmp_path):
    files = {
        "OH_9_bills.csv": "id,identifier,title,subject,session_identifier\n"
        "ocd-bill/1,HB 1,Ferries,\"['Transport', 'Water']\",9\n",
        "OH_9_bill_sponsorships.csv": "bill_id,person_id,primary\nocd-bill/1,ocd-person/a,True\n",
        "oh.csv": "id,name,current_party\nocd-person/a,Ann Ames,Democratic\n",
    }
    db.import_files(write(tmp_path, samples.OPEN_STATES | files))
    joined = "sponsors JOIN bills USING (bill_id) JOIN legislators USING (legislator_id)"
    assert rows(db, f"SELECT bill_id, subject, role, name, party FROM {joined}") == [
        ("hb1-oh9", "Transport", "sponsor", "Ann Ames", "D")
    ]
