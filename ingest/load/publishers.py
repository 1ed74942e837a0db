"""Refuses a session that would come from both LegiScan and Open States, which share no ids."""

from collections.abc import Sequence

from legisdb.errors import InputError
from legisdb.ingest.load.writer import Writer
from legisdb.ingest.model.extract import Extract

_NAMES = {"legiscan": "LegiScan", "openstates": "Open States"}


def refuse_second_publisher(writer: Writer, extracts: Sequence[Extract]) -> None:
    """The two name a session differently, so it is known by what happened to its bills each day."""
    origins: dict[tuple[str, str, str], str] = {}
    events = set()
    for extract in extracts:
        publisher = extract.format.partition("_")[0]
        if publisher not in _NAMES:
            continue
        for table, column in [("rollcalls", "date"), ("bills", "introduced")]:
            for values, *_ in extract.claims.get(table, ()):
                if values.get("legislature") and values.get("session"):
                    place = (publisher, values["legislature"], values["session"])
                    origins.setdefault(place, extract.origin)
                    day = values.get(column)
                    events.add((*place, values.get("bill_id"), day and day.isoformat()))
    if not events:
        return
    writer.give_rows("events", ["publisher", "legislature", "session", "bill_id", "day"], events)
    for publisher, legislature, session, other, its_session, stored in writer.run("publishers"):
        ours, theirs = _NAMES[publisher], _NAMES[other]
        where, fix = "this import also has", "Leave out one publisher's files"
        if stored:
            where = "the database has"
            fix = f"Keep to {theirs}'s files for it, or use a new database"
        raise InputError(
            f"{origins[publisher, legislature, session]}: is of {ours}'s session {session} of "
            f"{legislature}, which {where} from {theirs} as {its_session}. The two share no ids, "
            f"so its members and votes would be stored twice. {fix}. Nothing was imported."
        )
