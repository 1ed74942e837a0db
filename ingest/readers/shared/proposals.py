"""The amendment or motion that a roll call of Congress decided, told from its question.

An amendment is `samdt14-119` or `hamdt23-117`. The House's rolls give only its turn on the bill,
as in `hr1-117.a009`, until another file ties the two. A motion is named after its roll call, with
`.m`. A vote on taking up a measure, or on ending debate on it, is on `hr1-117.measure`.
"""

import re
from collections.abc import Sequence
from datetime import date
from typing import Any

from legisdb.ingest.model.cells import keyword
from legisdb.ingest.model.extract import Extract, Member
from legisdb.ingest.readers.shared import congress

# The first rule that matches decides.
_KINDS = [
    (kind, re.compile(pattern, re.IGNORECASE))
    for kind, pattern in [
        (None, r"(?<!upon )(?<!on )reconsider|\bappeal|of the chair|sergeant at arms"),
        ("cloture", r"cloture"),
        ("table", r"\btabl(e|ing)\b"),
        ("waive", r"\bwaive"),
        ("previous_question", r"previous question"),
        ("recommit", r"\b(re)?commit\b"),
        ("instruct", r"\binstruct\b"),
        ("proceed", r"\bproceed\b"),
        ("consideration", r"^on (the )?(question of )?consideration|now consider"),
        ("discharge", r"\bdischarge\b"),
        (None, r"concur|recede|(senate|house) (amendment|amdt|adt)"),
        ("amendment", r"^on (agreeing to .*|the )?amendments?\b|amendment sa \d+"),
    ]
]
_SENATE_NUMBER = re.compile(
    r"(?i)\b(?:s\. ?amdt|amendment sa|amdt|amendment|adt)\.? ?(?:no\.? ?)?(\d+)"
)
_NO_PURPOSE = "no statement of purpose on file"


def kind_of(question: str | None) -> str | None:
    """How a proposal was put, or None if the vote was on none."""
    # The measure's title follows a colon, or its number, and its words would mislead.
    asked = question or ""
    if not re.match(r"(?i)on the motion\s*\(", asked):
        asked = re.split(r"(?i):|\s[hs]\.\s?(?:r|j|con|amdt|\d)", asked)[0]
    return next((kind for kind, rule in _KINDS if rule.search(asked)), None)


def add_proposal(
    extract: Extract,
    rollcall: dict[str, Any],
    detail: str | None = None,
    number: str | None = None,
    purpose: str | None = None,
    offerer: str | None = None,
) -> None:
    """Add what this row of `rollcalls` decided, if anything.

    `number` is an amendment's, if the source gives it apart. `detail` is a longer question.
    """
    kind, bill = kind_of(rollcall["question"]), rollcall.get("bill_id")
    words = " ".join(filter(None, [rollcall["question"], detail]))
    # The Senate names the bill even when it tables some motion about it.
    tables_measure = rollcall["chamber"] == "house" and not re.search(r"(?i)table.* motion", words)
    digits = re.search(r"\d{1,6}", number or "")
    if rollcall["chamber"] == "senate" and (found := digits or _SENATE_NUMBER.search(words)):
        name = f"samdt{int(found[found.lastindex or 0])}-{rollcall['session']}"
    elif kind == "amendment" and digits and bill:
        name = f"{bill}.a{int(digits[0]):03}"
    elif kind == "amendment":
        name = f"{rollcall['rollcall_id']}.a000"
    elif kind in ("recommit", "instruct", "waive") or (kind == "table" and not tables_measure):
        name, purpose = f"{rollcall['rollcall_id']}.m", detail
    elif bill:
        name, purpose, offerer = f"{bill}.measure", None, None
    else:
        return
    if kind:
        purpose = None if keyword(purpose or "") == _NO_PURPOSE else purpose
        about = {"bill_id": bill, "purpose": purpose, "legislator_id": offerer}
        extract.add("amendments", weak=True, amendment_id=name, **about)
        _link(extract, rollcall["rollcall_id"], name, kind)


def _link(extract: Extract, rollcall_id: str, amendment_id: str, kind: str) -> None:
    ids = {"rollcall_id": rollcall_id, "amendment_id": amendment_id}
    extract.add("rollcall_amendments", kind=kind, yea_supports=kind != "table", **ids)


def add_vote_in_history(
    extract: Extract, amendment_id: str, term: int, day: date | None, step: str | None
) -> None:
    """Link an amendment to the roll call that a step of its own history names, if one does."""
    found = re.search(r"(?i)(roll no)\.? ?(\d+)|record vote number:? ?(\d+)", step or "")
    kind = kind_of(re.sub(r"(?i)^(house|senate) amendment [^:.]*: ?", "", step or ""))
    if found and day and kind in ("amendment", "table", "waive", "cloture"):
        chamber, year = "house" if found[1] else "senate", congress.session_year(term, day)
        rollcall_id = congress.rollcall_id(chamber, found[2] or found[3], term, year)
        place = congress.seat(term, chamber)
        extract.add("rollcalls", weak=True, rollcall_id=rollcall_id, date=day, **place)
        _link(extract, rollcall_id, amendment_id, kind)


def offered_by(words: str | None, members: Sequence[Member]) -> str | None:
    """The one member of a roll who is named in `Cornyn Amdt. No. 14` or `Scott of Virginia ...`."""
    text = re.sub(
        r"(?i)^.*\b(table|re:|on)( the)? (?=\S+( \S+)? (amdt|amendment))", "", words or ""
    )
    found = re.match(
        r"(?i)(.+?)(?: of (.+?))? (?:part \w |substitute |amdt|amendment|motion)", text
    )
    if not found:
        return None
    surname, state = keyword(found[1]), congress.postal_code(found[2])
    fitting = [
        member.legislator_id
        for member in members
        if f" {keyword(re.split(r'[,(]', member.name or '')[0])}".endswith(f" {surname}")
        and state in (None, member.state)
    ]
    return fitting[0] if len(fitting) == 1 and fitting[0] else None
