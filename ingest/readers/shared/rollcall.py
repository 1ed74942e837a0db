"""What the readers of one roll call at a time share: a list of members, each with a label."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from legisdb.ingest.model.coded import Coded
from legisdb.ingest.model.extract import Extract, Member, NamedRoll, Sitting, VoteBlock
from legisdb.ingest.model.faults import DamageError, Fault, shown
from legisdb.ingest.model.positions import NAY, NO_RECORD, POSITIONS, PRESENT, YEA, position_of

_position = lru_cache(maxsize=1024)(position_of)


class Voters:
    """The members of a roll, in order. A blank id is someone whom the source does not identify."""

    def __init__(self, people: Iterable[Member]) -> None:
        self.people = tuple(people)
        self.ids = Coded([m.legislator_id for m in self.people], np.arange(len(self.people)))
        self.identified = all(self.ids.values)


def add_roll(
    extract: Extract,
    rollcall: dict[str, Any],
    members: Voters,
    labels: Sequence[str],
    totals: Sequence[int | None] = (),
    gives_seats: bool = True,
) -> None:
    """Add one roll call, given as its row of `rollcalls`, with its votes and stated totals.

    Where voters lack ids, or the roll is no evidence of seats, the loader adds the votes.
    """
    rollcall_id = rollcall["rollcall_id"]
    if len(labels) != len(members.people) or not all(labels):
        raise DamageError("a member has no vote")
    words = {_position(label): label for label in dict.fromkeys(labels)}
    if None in words and not words.keys() & {YEA, NAY}:
        rollcall = rollcall | {"category": "election"}
    elif None in words:
        message = f"{shown(words[None])} is not a known position. Get a fresh copy."
        extract.faults.append(Fault(extract.origin, message))
    extract.add("rollcalls", **rollcall)
    extract.add(
        "rollcalls",
        weak=True,
        rollcall_id=rollcall_id,
        yea_label=words.get(YEA),
        nay_label=words.get(NAY),
    )
    if any(total is not None for total in totals):
        extract.add_totals(rollcall_id, totals)
    if not labels:
        if any(totals):
            extract.doubts.append((rollcall_id, "totals are stated, but no member's vote is"))
    elif members.identified and gives_seats:
        add_votes(extract, rollcall, members, labels, extract.rank)
    else:
        extract.named_rolls.append(NamedRoll(rollcall, members.people, labels, gives_seats))


def add_votes(
    extract: Extract, rollcall: dict[str, Any], members: Voters, labels: Sequence[str], rank: int
) -> None:
    """Add the votes of a roll on which everyone has an id."""
    rollcall_id = rollcall["rollcall_id"]
    codes = {label: _position(label) for label in dict.fromkeys(labels)}
    numbers = {label: NO_RECORD if code is None else code for label, code in codes.items()}
    positions = np.fromiter(map(numbers.__getitem__, labels), np.int8, len(labels))
    ids = members.ids
    if None in codes.values() or any("," in label for label in codes):
        extract.add_others(
            [
                (rollcall_id, "pair", member, "present", label)
                if numbers[label] == PRESENT
                else (rollcall_id, "election", member, None, label)
                for member, label in zip(ids.values, labels, strict=True)
                if codes[label] is None or "," in label
            ]
        )
        counted = positions != NO_RECORD
        ids, positions = ids.take(counted), positions[counted]
    everyone = Coded([rollcall_id], np.zeros(len(positions), np.int32))
    extract.votes.append(VoteBlock(everyone, ids, positions, rank))
    chamber = None if rollcall.get("venue") == "committee" else rollcall["chamber"]
    seat = (rollcall["legislature"], rollcall["session"], chamber, rollcall["date"])
    extract.sittings.append(Sitting(members.people, *seat))


def add_tie_break(extract: Extract, rollcall_id: str, label: str) -> int:
    """Add a presiding officer's casting vote, and return its side: YEA or NAY."""
    side = _position(label)
    if side is None or side not in (YEA, NAY):
        raise DamageError(f"the tie-break {shown(label)} is neither yea nor nay")
    extract.add_others([(rollcall_id, "tie_break", None, POSITIONS[side], label)])
    return side


def without_repeats(people: Sequence[Member]) -> list[Member]:
    """Where one id is given to two voters, neither is known to be that person."""
    times = Counter(member.legislator_id for member in people)
    return [m if times[m.legislator_id] == 1 else m._replace(legislator_id="") for m in people]
