"""Names on a roll or a bill are matched to members, on made-up files."""

import random
import re
from datetime import date

import pandas as pd
import pytest
from databases import blank, rows
from import_samples import clerk, load, snapshot, write
from statehouse import HOUSE, SENATE, bill, people, person, rolls, scraped, vote

SURNAMES = [name.split()[1] for name in HOUSE]
SENATORS = [name.split()[1] for name in SENATE]
SMITHS = person("Jo Smith") | person("Kay Smith")


def days(*numbers, month=2):
    return [f"2031-{month:02}-{number:02}" for number in numbers]


@pytest.mark.parametrize(
    "written",
    [
        "Representative Zoë Van Horn",
        "VAN HORN",
        "Van Horn, Z.",
        "Z. Van Horn",
        "Van Horn Z",
        "Rep. Zoe Q. Van Horn Jr.",
        "VanHorn of Casper",
        "Horn",
    ],
)
def test_ways_to_write_one_name(db, tmp_path, written):
    load(db, tmp_path, people() | person("Zoë Van Horn") | scraped([vote([written], ["Ames"])]))
    assert rolls(db) == ["zoë / ann"]


@pytest.mark.parametrize(
    ("yes", "no", "expected"),
    [
        (["Smith"], ["Ames"], "?smith / ann"),
        (["Smith"], ["Smith, K."], "jo / kay"),
        (["Smith", "Smith"], ["Ames"], "jo kay / ann"),
        (["Smith"], ["Smith"], "?smith / ?smith~2"),
        (["Smith", "J"], ["Smith", "K"], "jo / kay"),
        (["Smith, L."], ["Ames"], "?smith-l / ann"),
        (["Andy Ames"], ["Ann Ames"], "?andy-ames / ann"),
        (["Egan"], ["Ames"], "?egan / ann"),
    ],
)
def test_a_name_is_matched_only_when_one_person_is_left(db, tmp_path, yes, no, expected):
    load(db, tmp_path, people() | SMITHS | scraped([vote(yes, no)]))
    assert rolls(db) == [expected]


def test_a_surname_is_whoever_sat_that_day(db, tmp_path):
    heirs = person("Jo Smith", end="2031-02-10") | person("Kay Smith", start="2031-02-11")
    load(db, tmp_path, heirs | scraped([vote(["Smith"], when=day) for day in days(3, 20)]))
    assert rolls(db) == ["jo", "kay"]


def test_an_heir_is_not_given_the_votes_of_someone_unknown(db, tmp_path):
    votes = [vote(["Smith"], when=day) for day in [*days(3, 27), *days(2, month=3)]]
    load(db, tmp_path, person("Kay Smith", start="2031-03-01") | scraped(votes))
    assert rolls(db) == ["?smith", "?smith", "kay"]


def test_a_name_keeps_the_meaning_that_fuller_rolls_give_it(db, tmp_path):
    votes = [vote(["Smith"], ["Smith, K."]), vote(["SMITH"], when="2031-02-04")]
    load(db, tmp_path, SMITHS | scraped(votes))
    assert rolls(db) == ["jo / kay", "jo"]


def test_a_nickname_and_the_speaker_are_the_members_never_otherwise_listed(db, tmp_path):
    nicknamed = scraped([vote(["Peggy Ames", "Boyd", "Cole", "Dunn"])])
    load(db, tmp_path / "a", people() | nicknamed)
    assert rolls(db) == ["ann bo cy di"]
    with blank() as other:
        load(other, tmp_path / "b", people() | scraped([vote(SURNAMES[1:], ["Mr. Speaker"])]))
        assert rolls(other) == ["bo cy di / ann"]


def test_rolls_overrule_a_wrong_chamber_and_a_wrong_role(db, tmp_path):
    votes = [
        vote([*SURNAMES, "Ito"]),
        vote(SURNAMES, when="2031-02-04", chamber="upper"),
        vote([*SENATORS, "Ito"], when="2031-03-05", chamber="upper"),
    ]
    report = load(
        db, tmp_path, people() | person("Ida Ito", "upper", "2031-03-01") | scraped(votes)
    )
    assert rolls(db) == ["ann bo cy di ida", "ann bo cy di", "ed flo gus hal ida"]
    assert rows(db, "SELECT chamber FROM rollcalls ORDER BY date") == [
        ("house",),
        ("house",),
        ("senate",),
    ]
    assert any("moved to the chamber" in (line[4] or "") for line in report)
    assert rows(
        db, "SELECT chamber, party FROM service WHERE legislator_id LIKE '%ida' ORDER BY 1"
    ) == [
        ("house", "R"),
        ("senate", "R"),
    ]


def test_a_joint_committee_draws_on_both_chambers(db, tmp_path):
    floor = [vote(SURNAMES, when=day) for day in days(3, 4, 5)]
    floor += [vote(SENATORS, when=day, chamber="upper") for day in days(3, 4, 5)]
    joint = vote(["Ames", "Boyd"], ["Egan", "Ford"], when="2031-02-06")
    load(db, tmp_path, people() | scraped([*floor, joint]))
    assert rolls(db)[-1] == "ann bo / ed flo"


def test_sponsors_are_of_the_bills_chamber_and_committees_are_left_out(db, tmp_path):
    entry = bill(sponsors=["Egan", "Ames", "Committee on Rules", "Smith"])
    load(db, tmp_path, people() | SMITHS | person("Ike Egan") | scraped([vote(SURNAMES)], entry))
    assert rows(db, "SELECT legislator_id, role FROM sponsors ORDER BY 1") == [
        ("ocd-person/ann", "cosponsor"),
        ("ocd-person/ike", "sponsor"),
        ("unmatched:wy:2031:house:smith", "cosponsor"),
    ]


UNCLEAR = scraped(
    [vote(["Smith"], ["Ames"], when=day) for day in days(3, 4)], bill(sponsors=["Smith"])
)
RULING = {"settled_names.csv": "name,legislator_id\nsmith,ocd-person/kay\n"}


@pytest.mark.parametrize("when", ["before", "with", "after", "in a frame", "handed back"])
def test_the_user_settles_a_name(db, tmp_path, when):
    if when == "before":
        load(db, tmp_path / "a", RULING)
    load(db, tmp_path / "b", people() | SMITHS | UNCLEAR | (RULING if when == "with" else {}))
    if when not in ("before", "with"):
        assert rows(db, "SELECT name, n_votes, n_bills, candidate_names FROM unmatched_names") == [
            ("Smith", 2, 1, ["Jo Smith", "Kay Smith"])
        ]
    if when == "after":
        load(db, tmp_path / "c", RULING)
    elif when == "in a frame":
        ruling = pd.DataFrame({"name": ["Smith"], "legislator_id": ["ocd-person/kay"]})
        db.import_tables({"settled_names": ruling})
    elif when == "handed back":
        listed = db.sql("FROM unmatched_names").df().assign(legislator_id="ocd-person/kay")
        listed.to_csv(tmp_path / "mended.csv", index=False)
        db.import_files(tmp_path / "mended.csv")
    assert rolls(db) == ["kay / ann"] * 2
    assert rows(db, "SELECT legislator_id FROM sponsors") == [("ocd-person/kay",)]
    assert rows(db, "FROM unmatched_names") == []
    assert rows(db, "FROM legislators WHERE legislator_id LIKE 'unm%'") == []


def test_a_ruling_overturns_a_match_when_the_votes_are_imported_again(db, tmp_path):
    load(db, tmp_path / "a", people() | person("Jo Smith") | UNCLEAR)
    load(db, tmp_path / "b", RULING)
    db.import_files(tmp_path / "a", update=True)
    assert rolls(db) == ["kay / ann"] * 2
    assert rows(db, "SELECT legislator_id FROM sponsors") == [("ocd-person/kay",)]


@pytest.mark.parametrize("seed", range(3))
def test_people_before_with_or_after_the_votes_give_one_record(tmp_path, seed):
    chance = random.Random(seed)
    votes = []
    for day in days(*range(1, 9)):
        names = chance.sample([*SURNAMES, "Smith", "Smith, K.", "Nobody"], 6)
        votes.append(vote(names[:4], names[4:], when=day))
    members, record = people() | SMITHS, scraped(votes, bill(sponsors=["Boyd", "Nobody"]))
    found = []
    for n, batches in enumerate([[members | record], [members, record], [record, members, record]]):
        with blank() as db:
            for i, batch in enumerate(batches):
                report = load(db, tmp_path / f"{n}-{i % 2}", batch)
            tables = ["legislators", "service", "sponsors", "votes", "unmatched_names"]
            found.append(snapshot(db, tables))
    assert found[0] == found[1] == found[2]
    assert {line[0] for line in report} == {"loaded"}


def test_a_model_follows_its_members_when_they_are_matched(db, tmp_path):
    splits = [1, 2, 3, 2, 1, 3] * 4
    votes = [
        vote(SURNAMES[:k], SURNAMES[k:], when=f"2031-02-{i + 1:02}") for i, k in enumerate(splits)
    ]
    load(db, tmp_path / "a", scraped(votes))
    db.sql("CALL fit_ideal_points('m')").fetchall()
    load(db, tmp_path / "b", people())
    assert rows(db, "SELECT legislator_id FROM ideal_points ORDER BY 1") == [
        (f"ocd-person/{name}",) for name in ("ann", "bo", "cy", "di")
    ]


def test_a_voter_without_an_id_in_csv_is_one_person(db, tmp_path):
    roll = "{0},yes,Lee,p/lee\n{0},no,Kim,\n{0},no,Ode,{1}\n"
    files = {
        "OH_9_votes.csv": "id,motion_text,start_date\nv1,Pass,2025-03-04\nv2,Pass,2025-03-05\n",
        "OH_9_vote_people.csv": "vote_event_id,option,voter_name,voter_id\n"
        + roll.format("v1", "p/ode")
        + roll.format("v2", ""),
    }
    load(db, tmp_path, files)
    assert rolls(db) == ["p/lee / ?kim p/ode"] * 2


CROSSWALK = """- id: {{bioguide: {0}}}
  name: {{first: Al, last: Smith}}
  terms: [{{type: rep, start: '2013-01-03', end: '2015-01-03', state: {1}, party: Democrat}}]
"""


@pytest.mark.parametrize("crosswalk_first", [True, False])
def test_the_clerks_names_are_one_for_each_state_and_meet_the_crosswalk(
    db, tmp_path, crosswalk_first
):
    roll = re.sub('state="OH"', 'state="TX"', clerk(1, [("", "Yea"), ("", "Nay")]), count=1)
    votes = write(tmp_path, {"a.xml": roll, "b.xml": roll.replace("num>1<", "num>2<")})
    members = write(tmp_path, {"c.yaml": CROSSWALK.format("S000001", "TX")})
    for files in [members, votes] if crosswalk_first else [votes, members]:
        db.import_files(files)
    assert rolls(db) == ["S000001 / ?smith-oh-d"] * 2
    assert rows(db, "SELECT legislator_id, party, start_date FROM service ORDER BY 1") == [
        ("S000001", "D", date(2013, 1, 3)),
        ("unmatched:us:113:house:smith-oh-d", "D", None),
    ]
