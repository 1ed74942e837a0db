"""Votes, bills and text versions as the unitedstates/congress scrapers write them."""

import re

from legisdb.ingest.files.fields import Fields, json_has, parse_json
from legisdb.ingest.files.source import Source
from legisdb.ingest.model.cells import full_name, keyword
from legisdb.ingest.model.extract import Extract, Member
from legisdb.ingest.model.faults import DamageError
from legisdb.ingest.readers.shared import congress
from legisdb.ingest.readers.shared.congress_history import add_committee, add_history
from legisdb.ingest.readers.shared.format import Format
from legisdb.ingest.readers.shared.proposals import add_proposal, add_vote_in_history, offered_by
from legisdb.ingest.readers.shared.rollcall import Voters, add_roll, add_tie_break

# Keys that together mark a vote, a version of a text, an amendment or a bill.
_MARKS = [
    ("vote_id", "chamber"),
    ("vote_id", "votes"),
    ("category", "chamber", "congress"),
    ("bill_version_id",),
    ("amendment_id", "amendment_type"),
    ("actions", "acted_at"),
    ("bill_id", "bill_type", "congress"),
]


def _recognise(source: Source) -> bool:
    theirs = any(json_has(source, *keys) for keys in _MARKS)
    return theirs and not json_has(source, "roll_call_id") and source.opening.startswith("{")


def _companions(source: Source) -> list[Source]:
    if not json_has(source, "bill_version_id"):
        return []
    texts = ("document.xml", "document.html", "document.txt")
    return [other for other in source.beside() if other.name.name in texts]


def read(source: Source, extract: Extract) -> None:
    data = Fields(parse_json(source))
    if "bill_version_id" in data and _companions(source):
        version = {"version": data.needed("version_code"), "date": data.needed_day("issued_on")}
        extract.add("documents", doc_id=data.needed("bill_version_id"), **version)
    elif "bill_version_id" in data:
        extract.skipped = "describes a version of a bill, whose text is not beside it"
    elif "amendment_id" in data:
        _amendment(data, extract)
    elif "bill_id" in data:
        _bill(data, extract)
    else:
        _vote(data, extract)


def _member(voter: Fields) -> Member:
    name = full_name(voter.text("first_name"), voter.text("last_name"))
    name = name or voter.text("display_name")
    party, state = congress.party(voter.text("party")), congress.state(voter.text("state"))
    return Member(congress.person(voter.text("id")), name, party, state)


def _vote(data: Fields, extract: Extract) -> None:
    named = re.fullmatch(r"([hs])(\d+)-(\d+)\.(\w+)", keyword(data.needed("vote_id")))
    if not named or "votes" not in data:
        raise DamageError("it needs votes, and a vote_id like h7-113.2013")
    term, detail = int(named[3]), data.text("question")
    rollcall = congress.rollcall_row(
        congress.CHAMBERS[named[1]],
        int(named[2]),
        term,
        named[4],
        congress.spelled_out(data.text("type"), detail) or detail,
        date=data.needed_day("date"),
        requires=congress.majority(data.text("requires")),
        result=data.text("result"),
        description=data.text("subject"),
    )
    people, labels = [], []
    votes = data.child("votes")
    for label in votes.names():
        for voter in votes.items(label):
            if voter == "VP":
                add_tie_break(extract, rollcall["rollcall_id"], label)
            else:
                people.append(_member(Fields(voter, "a voter")))
                labels.append(label)
    if (bill := data.child("bill")).values:
        name = bill.needed("type") + bill.needed("number")
        bill_term = bill.integer("congress") if "congress" in bill else term
        rollcall["bill_id"] = congress.add_bill(extract, name, bill_term)
    add_roll(extract, rollcall, Voters(people), labels)
    amendment, title = data.child("amendment"), data.text("subject")
    offerer = offered_by(amendment.text("author") or title, people)
    about = amendment.text("number"), amendment.text("purpose"), offerer
    add_proposal(extract, rollcall, title if named[1] == "s" else None, *about)


def _bill(data: Fields, extract: Extract) -> None:
    bill = congress.add_described_bill(
        extract,
        data.needed("bill_type") + data.needed("number"),
        data.integer("congress"),
        title=data.text("official_title") or data.text("short_title"),
        introduced=data.day("introduced_at"),
        subject=data.text("subjects_top_term"),
    )
    backers = []
    for role, key in (("cosponsor", "cosponsors"), ("sponsor", "sponsor")):
        for entry in data.children(key):
            if person := _person(entry, extract):
                days = entry.day("sponsored_at"), entry.day("withdrawn_at")
                backers.append(congress.Backer(person, role, *days))
    congress.add_sponsors(extract, bill, data.day("introduced_at"), backers)
    steps = [
        (step.day("acted_at"), congress.CHAMBERS.get(step.text("where") or ""), step.text("text"))
        for step in data.children("actions")
    ]
    add_history(extract, bill, data.day("introduced_at"), steps)
    for entry in data.children("committees"):
        if "subcommittee" not in entry:
            add_committee(extract, bill, None, entry.text("committee"))
    for entry in data.children("amendments"):
        name = keyword(entry.needed("amendment_id"))
        extract.add("amendments", weak=True, amendment_id=name, bill_id=bill)


def _person(entry: Fields, extract: Extract) -> str | None:
    """Add a sponsor, unless it is a committee."""
    bioguide = congress.person(entry.text("bioguide_id")).removeprefix("bioguide:")
    ids = [("bioguide", bioguide), ("thomas", entry.text("thomas_id"))]
    if person := next((f"{scheme}:{value}" for scheme, value in ids if value), None):
        last, _, first = (entry.text("name") or "").partition(", ")
        extract.add("legislators", weak=True, legislator_id=person, name=full_name(first, last))
        extract.add_ids(person, ids)
    return person


def _amendment(data: Fields, extract: Extract) -> None:
    name, term = keyword(data.needed("amendment_id")), data.integer("congress")
    amended = data.child("amends_bill")
    number = (amended.text("bill_type") or "") + (amended.text("number") or "")
    extract.add(
        "amendments",
        amendment_id=name,
        bill_id=congress.add_bill(extract, number, term),
        legislator_id=_person(data.child("sponsor"), extract),
        purpose=data.text("purpose"),  # its description is written once the outcome is known
    )
    for step in data.children("actions"):
        add_vote_in_history(extract, name, term, step.day("acted_at"), step.text("text"))


FORMAT = Format("congress_json", 20, _recognise, read, _companions)
