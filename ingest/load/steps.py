"""The steps of an import, in order: label, identify, merge, write the votes, infer, link."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from legisdb import sql
from legisdb.ingest.load import identity, numbering, rekey, retract, service, touched, unnumbered
from legisdb.ingest.load.amendments import describe_measures, resolve_amendments
from legisdb.ingest.load.extra_columns import add_extra_columns
from legisdb.ingest.load.labelling import label
from legisdb.ingest.load.merge import merge
from legisdb.ingest.load.names.offices import service_from_offices
from legisdb.ingest.load.names.step import names_matched
from legisdb.ingest.load.publishers import refuse_second_publisher
from legisdb.ingest.load.references import check_references
from legisdb.ingest.load.votes import write_others, write_votes
from legisdb.ingest.load.writer import Writer
from legisdb.ingest.model.extract import DERIVED, UNIDENTIFIED, Extract
from legisdb.ingest.model.tables import TABLES, VOTE_TABLES

_EVIDENCE_OF_KINDS = (
    *("rollcalls", "votes", "stated_totals", "rollcall_amendments"),
    *("bills", "actions", "service", "chambers"),
)


def load(writer: Writer, extracts: Sequence[Extract]) -> None:
    """Write `extracts`, or raise with every fault in them. The caller holds the transaction."""
    writer.faults += [fault for extract in extracts for fault in extract.faults]
    writer.record_sources(extracts)
    writer.run("touched:start")
    extracts = add_extra_columns(writer, numbering.separate(writer, label(writer, extracts)))
    refuse_second_publisher(writer, extracts)
    writer.last_days = {(where, when): day for where, when, day in writer.run("service:last_days")}
    with service_from_offices(writer):
        with _only_what_was_stated(writer, extracts), names_matched(writer, extracts) as extracts:
            updates_a_set = retract.note_held(writer, extracts)
            released = unnumbered.release(writer, extracts)
            _write(writer, [*extracts, released] if released else extracts)
            if matched := unnumbered.match(writer):
                _write(writer, [matched])
            if updates_a_set:
                retract.retract(writer)
        service.date_changes(writer, extracts)
    for extract in extracts:
        for rollcall, doubt in extract.doubts:
            sources = (None, extract.source_id)
            writer.log("ambiguous", "votes", rollcall, None, (None, doubt), sources)
    writer.write_log()
    if writer.counts.total():
        _link_texts(writer, extracts)
        if writer.count("tables:size", table="stated_totals"):
            sessions = touched.sessions(writer, "rollcalls", "votes", "stated_totals")
            writer.counts["added", "tally_differences"] += writer.count("tallies", **sessions)


@contextmanager
def _only_what_was_stated(writer: Writer, extracts: Sequence[Extract]) -> Iterator[None]:
    """Take out legisdb's own values, so that none clashes with a source's, and then renew them."""
    if all(not one.votes and one.claims.keys() <= {"documents"} for one in extracts):
        yield
        return
    writer.cursor.execute(sql.query("chambers:withdraw"))
    yield
    writer.cursor.execute(sql.query("chambers:supply"))
    writer.run("kinds:due", **touched.sessions(writer, *_EVIDENCE_OF_KINDS))
    writer.cursor.execute(sql.stored("queries/kinds"))
    touched.note_selected(writer, "rollcalls", "FROM kinds_changed")


def _write(writer: Writer, extracts: Sequence[Extract]) -> None:
    derived = Extract("this import", "derived", DERIVED, writer.settings)
    identity.resolve_people(writer, extracts, derived)
    identity.resolve_rolls(writer, extracts)
    resolve_amendments(writer, extracts)
    moved = rekey.stored_under_old_ids(writer)
    everything = [*extracts, *_members_of_rolls(extracts), derived]
    for table in TABLES:
        if table not in VOTE_TABLES:
            merge(writer, table, everything)
    check_references(writer, extracts)
    describe_measures(writer)
    if "legislator_id" in moved:
        writer.run("votes:drop_merged_repeats")
        rekey.everywhere(writer, "legislator_id")
    write_votes(writer, extracts, moved.get("rollcall_id", ()))
    if "rollcall_id" in moved:
        rekey.everywhere(writer, "rollcall_id")
    if moved:
        writer.run("votes:drop_repeated_others")
    write_others(writer, extracts)


def _members_of_rolls(extracts: Sequence[Extract]) -> list[Extract]:
    """What the rolls say of their members, each thing once, from the latest roll that says it."""
    sittings = [(sitting, extract) for extract in extracts for sitting in extract.sittings]
    sittings.sort(key=lambda pair: pair[0].day)
    seen: dict[tuple[Any, ...], set[str | int]] = defaultdict(set)  # members, and lists of them
    found = []
    for (members, legislature, session, chamber, day), extract in reversed(sittings):
        known = seen[extract.rank, legislature, session, chamber]
        if id(members) in known:
            continue
        known.add(id(members))
        said = replace(extract, claims={})
        found.append(said)
        for person, name, party, state in members:
            if person in known:
                continue
            known.add(person)
            about = {"legislator_id": person, "party": party, "state": state, "as_of": day}
            said.add("legislators", weak=True, name=name, **about)
            if chamber and not person.startswith(UNIDENTIFIED):
                seat = {"legislature": legislature, "session": session, "chamber": chamber}
                said.add("service", weak=True, **seat, **about)
    return found


def _link_texts(writer: Writer, extracts: Sequence[Extract]) -> None:
    bills = {
        claim.values.get("bill_id")
        for extract in extracts
        for table in ("rollcalls", "documents")
        for claim in extract.claims.get(table, ())
    } - {None}
    if bills and writer.count("tables:size", table="documents"):
        writer.give_keys(bills)
        writer.counts["linked", "rollcalls"] += writer.count("link_texts", rank=str(DERIVED))
        touched.note_selected(writer, "rollcalls", sql.query("ingest/touched:linked"))
