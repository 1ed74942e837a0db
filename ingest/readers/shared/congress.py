"""The US Congress's ids, calendar and parties, however a publisher spells them."""

import re
from collections.abc import Iterable
from datetime import date
from functools import lru_cache
from typing import Any, NamedTuple

from legisdb.ingest.model.cells import keyword
from legisdb.ingest.model.extract import Extract
from legisdb.ingest.model.faults import DamageError

CHAMBERS = {"h": "house", "s": "senate"}

_BILL = re.compile(r"(hr|s|hres|sres|hjres|sjres|hconres|sconres)0*([1-9]\d*)")
_PARTIES = {
    "democrat": "D",
    "democratic": "D",
    "100": "D",
    "republican": "R",
    "200": "R",
    "independent": "I",
    "328": "I",
}
_STATES = (
    "alabama AL, alaska AK, arizona AZ, arkansas AR, california CA, colorado CO, connecticut CT, "
    "delaware DE, florida FL, georgia GA, hawaii HI, idaho ID, illinois IL, indiana IN, iowa IA, "
    "kansas KS, kentucky KY, louisiana LA, maine ME, maryland MD, massachusetts MA, michigan MI, "
    "minnesota MN, mississippi MS, missouri MO, montana MT, nebraska NE, nevada NV, "
    "new hampshire NH, new jersey NJ, new mexico NM, new york NY, north carolina NC, "
    "north dakota ND, ohio OH, oklahoma OK, oregon OR, pennsylvania PA, rhode island RI, "
    "south carolina SC, south dakota SD, tennessee TN, texas TX, utah UT, vermont VT, "
    "virginia VA, washington WA, west virginia WV, wisconsin WI, wyoming WY"
)
POSTAL_CODES = {entry[:-3]: entry[-2:] for entry in _STATES.split(", ")}


class Backer(NamedTuple):
    legislator_id: str
    role: str
    joined: date | None
    withdrawn: date | None


def first_year(congress: int) -> int:
    if not 1 <= congress < 300:
        raise DamageError(f"there is no Congress {congress}")
    return 1787 + 2 * congress


def first_day(congress: int) -> date:
    year = first_year(congress)
    return date(year, 1, 3) if year >= 1935 else date(year, 3, 4)


def congress_on(day: date) -> int:
    congress = (day.year - 1787) // 2
    return congress if day >= first_day(congress) else congress - 1


def session_year(congress: int, day: date) -> int:
    """The year in which that day's session began. One can run into the first days of January."""
    year = day.year - 1 if (day.month, day.day) < (1, 3) else day.year
    return min(year, first_year(congress) + 1)


def rollcall_id(chamber: str, number: int | str, congress: int, year: int | str) -> str:
    """`year` is the year in which the session began, which is not always the year of the vote."""
    return f"{chamber[0]}{int(number)}-{congress}.{year}"


@lru_cache(maxsize=1024)
def state(code: str | None) -> str | None:
    """The Clerk gives every delegate the state XX."""
    code = keyword(code or "").upper()
    return None if code in ("", "XX") else code


def postal_code(name: str | None) -> str | None:
    """The code for a state's name."""
    return POSTAL_CODES.get(keyword(name or ""))


@lru_cache(maxsize=1024)
def party(name: str | None) -> str | None:
    word = keyword(name or "")
    return _PARTIES.get(word, name if len(word) > 2 else word.upper()) or None


@lru_cache(maxsize=2**15)
def person(identifier: str | None) -> str:
    """A member's id with its scheme, told from its shape; blank if it identifies nobody."""
    shapes = {"bioguide": r"[A-Z]\d{6}", "lis": r"S\d{3}", "govtrack": r"[1-9]\d*"}
    text = keyword(identifier or "").upper()
    known = (f"{scheme}:{text}" for scheme, shape in shapes.items() if re.fullmatch(shape, text))
    return next(known, text if text.strip("0") else "")


def bill_row(name: str | None, congress: int) -> dict[str, str] | None:
    """The start of a row of `bills`, for `H.R. 41` or `HR41`; None for a nomination or the like."""
    found = _BILL.fullmatch(re.sub(r"[\s.]", "", keyword(name or "")))
    if not found:
        return None
    return {
        "bill_id": f"{found[1]}{found[2]}-{congress}",
        "legislature": "us",
        "session": str(congress),
        "bill_type": found[1],
        "number": found[2],
    }


def add_bill(
    extract: Extract, name: str | None, congress: int, title: str | None = None
) -> str | None:
    """Add a bill that a source mentions in passing, and return its id."""
    row: dict[str, Any] | None = bill_row(name, congress)
    if row is None:
        return None
    extract.add("bills", weak=True, title=title, **row)
    return row["bill_id"]


def add_described_bill(extract: Extract, name: str, congress: int, **values: Any) -> str:
    """Add the bill that a file is about, and return its id."""
    row = bill_row(name, congress)
    if row is None:
        raise DamageError(f"{name!r} is no kind of bill")
    extract.add("bills", **row, **values)
    return row["bill_id"]


def add_sponsors(
    extract: Extract, bill: str, introduced: date | None, backers: Iterable[Backer]
) -> None:
    """Add a bill's sponsors. Of two entries for one person, the later stands."""
    for backer in {backer.legislator_id: backer for backer in backers}.values():
        joined = backer.joined or (introduced if backer.role == "sponsor" else None)
        extract.add("sponsors", bill_id=bill, **backer._replace(joined=joined)._asdict())


def spelled_out(question: str | None, detail: str | None) -> str | None:
    """The Senate puts many a question as "On the Motion", and says elsewhere which motion."""
    found = re.search(r"(?i)\bmotions? (to|for)\b.*", detail or "")
    if found and (question or "").lower() == "on the motion":
        return f"{question} ({found[0][:200].removesuffix(')')})"
    return question


def rollcall_row(
    chamber: str, number: int, congress: int, year: int | str, question: str | None, **values: Any
) -> dict[str, Any]:
    """A row of `rollcalls`, with the other columns in `values`."""
    first_year(congress)  # which refuses a number that is no Congress's
    identity = {"rollcall_id": rollcall_id(chamber, number, congress, year), "question": question}
    return identity | seat(congress, chamber) | {"venue": "floor"} | values


def seat(congress: int, chamber: str) -> dict[str, str]:
    """The columns that place a roll call, or a member's service, in Congress."""
    return {"legislature": "us", "session": str(congress), "chamber": chamber}


def majority(text: str | None) -> str | None:
    """The fraction in a phrase such as `2/3 YEA-AND-NAY`."""
    if not text or keyword(text) == "unknown":
        return None
    found = re.search(r"\d/\d|QUORUM", keyword(text).upper())
    return found[0] if found else "1/2"
