"""What LegiScan's JSON and CSV forms have in common."""

import re
from collections.abc import Iterable
from datetime import date
from typing import Any, NamedTuple

from legisdb.ingest.files.dates import parse_date
from legisdb.ingest.files.fields import Fields
from legisdb.ingest.files.source import Source
from legisdb.ingest.model.cells import integer, keyword
from legisdb.ingest.model.extract import Extract
from legisdb.ingest.model.faults import DamageError
from legisdb.ingest.readers.shared import congress
from legisdb.ingest.readers.shared.proposals import add_proposal

RANK = 40
LABELS = {"1": "Yea", "2": "Nay", "3": "Present", "4": "Absent"}

_US_TYPES = {
    "hb": "hr",
    "sb": "s",
    "hr": "hres",
    "sr": "sres",
    "hjr": "hjres",
    "sjr": "sjres",
    "hcr": "hconres",
    "scr": "sconres",
}
_URL = re.compile(r"legiscan\.com/(\w\w)/bill/[^/]+/(\d{4})(?:/(X\d+))?", re.IGNORECASE)
_FOLDER = re.compile(r"(?:^|/)([A-Z]{2})/(\d{4})-\d{4}_(?:(\d+)\w\w_Special)?[^/]*/[^/]+/[^/]+$")
_SCHEMES = ("bioguide", "opensecrets", "votesmart")
_ASSEMBLIES = ("ca", "nj", "nv", "ny", "wi")


class Term(NamedTuple):
    """A session: for a state, the year it began, with X1 or the like for a special session."""

    legislature: str
    session: str

    def chamber(self, word: str) -> str:
        """For a chamber's name or initial, or the role Rep or Sen."""
        if self.legislature == "ne":
            return "legislature"
        lower = "assembly" if self.legislature in _ASSEMBLIES else "house"
        names = {"s": "senate", "h": lower, "r": lower, "a": lower, "d": lower, "j": "joint"}
        return names.get(keyword(word)[:1], keyword(word))


def term_of(source: Source, urls: Iterable[str | None]) -> Term:
    """From a bill's address on LegiScan, or else from the folders of LegiScan's archive."""
    found = next(filter(None, (_URL.search(url or "") for url in urls)), None)
    found = found or _FOLDER.search(source.stored.as_posix())
    if not found:
        raise source.refusal(
            "does not say which state and session it is from. Keep it in LegiScan's folders, "
            "with the session's bills."
        )
    state, year, special = found[1].lower(), found[2], found[3]
    if not 1789 <= int(year) < 2300:
        raise DamageError(f"there is no session of {year}")
    if state == "us":
        return Term(state, str(congress.congress_on(date(int(year), 6, 1))))
    return Term(state, year + (f"X{special.lstrip('Xx')}" if special else ""))


def bill_row(term: Term, number: str) -> dict[str, Any]:
    found = re.match(r"([a-z]*)0*(.+)", re.sub(r"[\s.]", "", keyword(number)))
    if not found:
        raise DamageError("a bill has no number")
    kind, digits = found.groups()
    if term.legislature == "us":
        row = congress.bill_row(_US_TYPES.get(kind, "?") + digits, int(term.session))
        if row is None:
            raise DamageError(f"{number!r} is no kind of bill")
        return row
    bill_id = f"{kind}{digits}-{term.legislature}{term.session}"
    return {"bill_id": bill_id, "bill_type": kind, "number": digits} | term._asdict()


def is_person(entry: Fields) -> bool:
    """LegiScan lists committees among the people, since they too sponsor bills."""
    return not integer(entry.text("committee_id") or "0")


def add_person(extract: Extract, term: Term, entry: Fields, weak: bool = False) -> str:
    person = f"legiscan:{entry.integer('people_id')}"
    extract.add_ids(person, ((scheme, entry.text(f"{scheme}_id")) for scheme in _SCHEMES))
    place = keyword(entry.text("district") or "").upper().split("-")[1:]
    federal = term.legislature == "us"
    state: str | None = term.legislature.upper()
    if federal:  # whose districts are such as HD-MI-3
        state = place.pop(0) if place else None
    about = {"legislator_id": person, "party": congress.party(entry.text("party")), "state": state}
    year = congress.first_year(int(term.session)) if federal else int(term.session[:4])
    extract.add("legislators", weak=weak, as_of=date(year, 1, 1), name=entry.text("name"), **about)
    if role := entry.text("role"):
        seat = {"chamber": term.chamber(role), "district": "-".join(place).lstrip("0")}
        seat = {name: value for name, value in seat.items() if value} | term._asdict()
        extract.lists_present_seats = True
        extract.add("service", weak=weak, **seat, **about)
    return person


def day_of(text: str | None) -> date | None:
    """LegiScan writes an unknown day as 0000-00-00."""
    return parse_date(text) if text and not text.startswith("0000") else None


def add_rollcall_proposal(extract: Extract, rollcall: dict[str, Any]) -> None:
    """Only for Congress do the words say which amendment a vote was on."""
    if not rollcall["rollcall_id"].startswith("legiscan:"):
        add_proposal(extract, rollcall)


def rollcall_row(extract: Extract, term: Term, entry: Fields) -> dict[str, Any]:
    """`entry` has the fields of LegiScan's JSON."""
    number, day = str(entry.integer("roll_call_id")), entry.needed_day("date")
    question, chamber = entry.text("desc"), term.chamber(entry.needed("chamber"))
    row: dict[str, Any] = term._asdict() | {
        "rollcall_id": f"legiscan:{number}",
        "chamber": chamber,
        "date": day,
        "question": question,
    }
    official = re.search(r"\s*rc# ?(\d+)$", keyword(question or ""))
    if term.legislature == "us" and question and official:
        year = congress.session_year(int(term.session), day)
        row["rollcall_id"] = congress.rollcall_id(chamber, official[1], int(term.session), year)
        extract.add_rollcall_id(row["rollcall_id"], "legiscan", number)
    return row
