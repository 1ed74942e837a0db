"""Writes votes. A roll call's roll comes whole from one source, so that none is counted twice.

A user's rows are the exception: they add to each other, and a few of them patch a publisher's roll.
"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from legisdb import sql
from legisdb.ingest.merge import replace_credits
from legisdb.ingest.part import USER, WEAK, Part
from legisdb.ingest.positions import POSITIONS
from legisdb.ingest.problems import Problem
from legisdb.ingest.session import UPDATE_ADVICE, Session, as_arrow
from legisdb.ingest.slots import Incoming
from legisdb.ingest.tabular import MAX_PROBLEMS


class _Roll(NamedTuple):
    """One source's roll of one roll call. Stored rolls have negative slots."""

    slot: int
    rank: int
    source: int | None
    size: int
    part: Part | None = None
    stored_as: str | None = None


def write_votes(session: Session, parts: Sequence[Part]) -> None:
    """Add the votes in `parts`. Stored rolls that stay keep their ids, for the caller to re-key."""
    incoming = Incoming(session, parts)
    rolls: dict[str, list[_Roll]] = defaultdict(list)
    for slot, (rollcall, rank, part) in enumerate(incoming.slots):
        source = session.source_ids.get(part)
        rolls[rollcall].append(_Roll(slot, rank, source, int(incoming.sizes[slot]), part))
    wanted = {*rolls, *session.rolls, *session.rolls.values()}
    session.give_rows("row_keys", ["row_key"], ([key] for key in wanted))
    renamed_only = bool(session.rolls) and not rolls
    stored = session.run("votes:stored_rolls") if rolls or renamed_only else []
    for number, (old, size, source, rank) in enumerate(stored, 1):
        roll = _Roll(-number, rank or USER, source, size, stored_as=old)
        rolls[session.rolls.get(old, old)].append(roll)
    update = session.settings.update
    for offered in rolls.values():
        offered.sort(key=lambda roll: (roll.rank, (roll.part is None) == update))
    contested = {rollcall: offered for rollcall, offered in rolls.items() if len(offered) > 1}
    fresh = np.ones(len(incoming.slots), bool)
    if contested:
        fresh[[roll.slot for offered in contested.values() for roll in offered if roll.part]] = 0
        session.give("votes", incoming.table(~fresh))
        _settle(session, incoming, contested)
    session.check()
    if incoming.sizes[fresh].any():
        session.give("votes", incoming.table(fresh))
        unsorted = incoming.extras and not incoming.grouped
        order = sql.query("ingest/votes:by_roll_call") if unsorted else ""
        session.counts["added", "votes"] += session.count("votes:append", order=order)
    _credit(session, rolls)


def _credit(session: Session, rolls: dict[str, list[_Roll]]) -> None:
    keys, credits = set(), []
    for rollcall, offered in rolls.items():
        best = offered[0]
        if len(offered) == 1 and best.stored_as == rollcall:
            continue
        keys |= {roll.stored_as for roll in offered if roll.stored_as}
        if best.rank != USER:
            credits.append(("votes", rollcall, ["position"], best.source, best.rank, None))
    replace_credits(session, "votes", keys, credits)


def _kept(offered: list[_Roll]) -> list[_Roll]:
    own = [roll for roll in offered if roll.rank == USER]
    published = offered[len(own) :][:1]
    if own and published and 2 * max(roll.size for roll in own) >= published[0].size:
        return own
    return own + published


def _give_plan(session: Session, rolls: dict[str, list[_Roll]]) -> None:
    plan = [
        (roll.slot, roll.stored_as, rollcall, priority, roll in kept)
        for rollcall, offered in rolls.items()
        for kept in [_kept(offered)]
        for priority, roll in enumerate(offered)
    ]
    types = {
        "slot": pa.int32(),
        "stored_as": pa.string(),
        "rollcall_id": pa.string(),
        "priority": pa.int32(),
        "kept": pa.bool_(),
    }
    session.give("plan", as_arrow(plan, pa.schema(types)))


def _settle(session: Session, incoming: Incoming, rolls: dict[str, list[_Roll]]) -> None:
    _give_plan(session, rolls)
    columns = ", ".join(map(sql.identifier, ["legislator_id", "position", *incoming.extras]))
    digests = dict(session.run("votes:digests", columns=columns))
    differing = {
        rollcall: offered
        for rollcall, offered in rolls.items()
        # The usual case, a second import of the same roll, needs no look at single votes.
        if len({digests.get(roll.slot) for roll in offered}) > 1
        or [roll.stored_as for roll in offered if roll.stored_as] != [rollcall]
    }
    if not differing:
        return
    _give_plan(session, differing)
    session.run("votes:pool")
    _compare(session, incoming, differing)
    session.check()
    added, changed = session.run("votes:resolve")[0]
    session.counts["added", "votes"] += added
    session.counts["changed", "votes"] += changed
    session.run("votes:replace")


def _compare(session: Session, incoming: Incoming, rolls: dict[str, list[_Roll]]) -> None:
    by_slot = {roll.slot: roll for offered in rolls.values() for roll in offered}
    update = session.settings.update
    faults = 0
    for rollcall, member, *pair in session.run("votes:differences"):
        kept, other = by_slot[pair[0]], by_slot[pair[1]]
        correction = kept.rank == other.rank and (kept.part is None) != (other.part is None)
        if correction and not update and other.part and _same_source(session, kept, other):
            if (faults := faults + 1) <= MAX_PROBLEMS:
                part, row = incoming.place(other.slot, member)
                message = f"{member} is {pair[3]} on {rollcall}, but the database has {pair[2]}."
                session.problems.append(Problem(part.origin, f"{message} {UPDATE_ADVICE}", row))
            continue
        session.counts["declined", "discrepancies"] += correction and not update
        kind = "update" if correction and update else "precedence"
        key, sources = f"{rollcall} | {member}", (kept.source, other.source)
        session.log(kind, "votes", key, "position", (pair[2], pair[3]), sources)
    # Until a crosswalk ties their members, two rolls can be compared only by their counts.
    tallies: dict[int, list[int]] = defaultdict(lambda: [0] * len(POSITIONS))
    for slot, position, count in session.run("votes:tallies"):
        tallies[slot][POSITIONS.index(position)] = count
    for rollcall, offered in rolls.items():
        best = offered[0]
        for other in offered[len(_kept(offered)) :]:
            if tallies[best.slot][:2] != tallies[other.slot][:2] and other.rank < WEAK:
                first, second = ("{}-{}".format(*tallies[roll.slot]) for roll in (best, other))
                sources = (best.source, other.source)
                session.log("precedence", "votes", rollcall, "tally", (first, second), sources)


def _same_source(session: Session, stored: _Roll, new: _Roll) -> bool:
    """Whether `new` is the user's again, or a new edition of the file behind `stored`."""
    names = {PurePath(session.origins.get(roll.source or 0, "")).name for roll in (stored, new)}
    return stored.rank == USER or len(names) == 1


def write_others(session: Session, parts: Sequence[Part]) -> None:
    """Add the positions that lie outside the tally."""
    tables = [table for part in sorted(parts, key=lambda p: p.rank) for table in part.others]
    if tables:
        rows = pa.concat_tables(tables).combine_chunks()
        session.give("rows", rows.append_column("priority", pa.array(np.arange(len(rows)))))
        session.run("votes:stage_others")
        if session.settings.update:
            session.run("votes:drop_corrected_others")
        session.counts["added", "other_positions"] += session.count("votes:add_others")
