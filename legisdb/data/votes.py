"""Reads the votes in a scope, from the file or from the relation given as `votes`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from legisdb.data import scope
from legisdb.data.dropped import dropped_table
from legisdb.data.vote_matrix import Record
from legisdb.data.vote_scan import scan_for
from legisdb.errors import InputError
from legisdb.storage.job import Job


def read_record(
    job: Job, options: Mapping[str, Any], need_votes: bool = True, abstentions: bool = False
) -> Record:
    """The votes that `options` names."""
    within, name = scope.resolve(job, options), options.get("votes")
    scan = scan_for(job, options, within, afresh=True)
    rows = scan.rows_of(within)
    rows = rows[scan.in_venue[rows]]
    members, index = scan.take_votes(job)
    votes, present, twice = index.matrix(rows, abstentions=abstentions)
    rollcalls = scan.rollcalls.drop_columns("left_out").take(rows)
    record = Record(rollcalls, scan.with_parties(job, members.take(present), within), votes)
    if need_votes and not votes.data.any():
        mend = left_out(job, options)[1] or "Import votes first."
        raise InputError(f"{name or 'The file'} has no yea or nay{scope.phrase(within)}. {mend}")
    for row in np.flatnonzero(twice >= 0)[:1]:
        raise InputError(
            f"{name or 'votes'} has more than one vote by {record.members[0][twice[row]]} on "
            f"{rollcalls[0][row]}. Keep one row for each member and roll call."
        )
    return record


def count_rollcalls(job: Job, options: Mapping[str, Any]) -> int:
    """How many `read_record` would give, without reading any vote."""
    within = scope.resolve(job, options)
    scan = scan_for(job, options, within)
    return int(scan.in_venue[scan.rows_of(within)].sum())


def left_out(job: Job, options: Mapping[str, Any]) -> tuple[pa.Table, str | None]:
    """The scope's roll calls of other venues, as rows of `dropped`, and a sentence on them."""
    within = scope.resolve(job, options)
    scan = scan_for(job, options, within)
    rows = scan.rows_of(within)
    found = scan.rollcalls.select(["rollcall_id", "left_out"]).take(rows[~scan.in_venue[rows]])
    ids, reasons = found.sort_by("rollcall_id").columns
    table = dropped_table("rollcall", ids, reasons.to_pylist())
    held = "in committee" if (options.get("venue") or "floor") == "floor" else "on the floor"
    note = f"Left out {len(ids):,} roll calls held {held}; venue := 'all' takes them."
    return table, note if len(ids) else None
