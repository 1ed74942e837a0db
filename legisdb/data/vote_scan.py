"""Scans the votes once for one scope, or for the many that a job will read in turn."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from itertools import chain
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from legisdb import limits, sql
from legisdb.data import scope
from legisdb.data.vote_index import VoteIndex
from legisdb.errors import InputError
from legisdb.kernels import Array
from legisdb.numeric.arrays import joined, numbered
from legisdb.storage import narrowing
from legisdb.storage.job import Job

Scope = Mapping[str, Any]
T = TypeVar("T")
ByPlace = dict[str | None, dict[tuple[str | None, ...], T]]  # legislature; session and chamber

_BYTES_A_VOTE = 25  # at the peak of the plainest fit
_SHARED_BYTES_A_VOTE = 80  # a scan for many scopes peaks at a quarter of this, and so of memory
_LARGEST_CHAMBER = 3000


class Scan:
    """A scope's roll calls, and on demand their votes, from which any narrower scope can be cut.

    Only a `shared` one keeps the votes.
    """

    def __init__(self, job: Job, within: Scope, venue: str, shared: bool) -> None:
        self._is_given, self._within, self._shared = "votes" in job.given, within, shared
        self._votes: tuple[pa.Table, VoteIndex] | None = None
        listed = {"rollcalls": "legisdb_voted" if self._is_given else "rollcalls"}
        self.rollcalls = job.table("votes:rollcalls", listed | _conditions(within), venue=venue)
        self.rollcalls = self.rollcalls.combine_chunks()  # or each `take` would
        self.in_venue = self.rollcalls["left_out"].is_null().to_numpy()
        self._service: ByPlace[list[tuple[str, str]]] = defaultdict(dict)
        # A scope can have no roll call outside a shared one, and yet have service outside it.
        served = dict.fromkeys(scope.LEVELS) if shared else within
        service = job.table("votes:service", _conditions(served)).to_pydict().values()
        for legislature, session, chamber, member, party in zip(*service, strict=True):
            self._service[legislature].setdefault((session, chamber), []).append((member, party))

    def rows_of(self, within: Scope) -> Array:
        if within == self._within:
            return np.arange(len(self.rollcalls))
        return np.sort(np.concatenate([np.arange(0), *_inside(self._places, within)]))

    @cached_property
    def _places(self) -> ByPlace[Array]:
        """Each legislature, session and chamber, with its rows."""
        levels = list(scope.LEVELS)
        groups = numbered(self.rollcalls.select(levels)).group_by(levels, use_threads=False)
        found = groups.aggregate([("place", "list")])
        places: ByPlace[Array] = defaultdict(dict)
        keys = zip(*(found[level].to_pylist() for level in levels), strict=True)
        for (legislature, session, chamber), rows in zip(keys, found["place_list"], strict=True):
            places[legislature][session, chamber] = rows.values.to_numpy()
        return places

    def with_parties(self, job: Job, members: pa.Table, within: Scope) -> pa.Table:
        """Each member has their latest party in the scope, or failing that their own."""
        served: dict[str, set[str]] = defaultdict(set)
        for member, party in chain(*_inside(self._service, {**within, "chamber": None})):
            served[member].add(party)
        seated = {member for member, _ in chain(*_inside(self._service, within))}
        ids = members["legislator_id"].to_pylist()
        # The slow query is needed only if someone changed party, or has no seat in this chamber.
        if all(len(served[one]) == 1 and one in seated for one in ids if one in served):
            latest = {member: min(parties) for member, parties in served.items()}
        else:
            job.register("legisdb_members", members)
            known = job.table("votes:latest_parties", _conditions(within))
            latest = dict(zip(*known.to_pydict().values(), strict=True))
        parties = list(map(latest.get, ids, members["party"].to_pylist()))
        return members.drop_columns("party").append_column("party", pa.array(parties, pa.string()))

    def take_votes(self, job: Job) -> tuple[pa.Table, VoteIndex]:
        """Returns (members in the order of their ids, votes by those and by `rollcalls`)."""
        votes = self._votes or self._read_votes(job)
        self._votes = votes if self._shared else None
        return votes

    def _read_votes(self, job: Job) -> tuple[pa.Table, VoteIndex]:
        stored = narrowing.votes_of(job, self._within["legislature"])
        source = {"votes": "legisdb_votes" if self._is_given else stored}
        rollcalls = numbered(self.rollcalls.select(["rollcall_id"])).filter(self.in_venue)
        job.register("legisdb_rollcalls", rollcalls)
        # Listing the voters takes a second scan, which is needed only if some are not legislators.
        for roster in ("votes:legislators", "votes:voters"):
            members = job.table(roster, source)
            voters = len(members) if self._is_given else min(len(members), _LARGEST_CHAMBER)
            most = _BYTES_A_VOTE * len(rollcalls) * max(voters, 1000)
            if not self._shared and not limits.fits(most):
                n = job.table("votes:size", source)[0][0].as_py()
                fix = "Take one session at a time, with session := or per := 'session'."
                limits.require_memory(_BYTES_A_VOTE * n, f"A model of {n:,} votes", fix)
            job.register("legisdb_members", numbered(members.select(["legislator_id"])))
            cells = job.table("votes:cells", source)
            if not cells["member"].null_count:
                break
        rollcall, member, position = (
            [chunk.to_numpy() for chunk in column.chunks or [pa.array([], column.type)]]
            for column in cells.columns
        )
        del cells  # so that each chunk is freed once it is joined
        shape = len(self.rollcalls), len(members)
        return members, VoteIndex.of_rows(rollcall, joined(member), joined(position), shape)


def scan_for(job: Job, options: Mapping[str, Any], within: Scope, afresh: bool = False) -> Scan:
    """A scan that holds `within`. A job keeps its latest shared one, and its latest other."""
    name, venue = options.get("votes"), options.get("venue") or "floor"
    # Another connection may have added to the record since the shared scan.
    seen = job.once("extent of the record", dict[str, tuple[int, ...]])
    if job.wider_scope and (afresh or not seen):
        seen["latest"] = tuple(n for (n,) in job.rows("votes:extent"))
    extent = seen.get("latest", ())
    wider = _shared_scope(job, within, extent)
    key = name, venue, wider or within, extent
    latest = job.once(("scan of votes", bool(wider)), dict[str, Any])
    if latest.get("key") != key or (afresh and not wider):
        latest.clear()
        if "votes" in job.given:
            _check_given(job, name)
        latest.update(scan=Scan(job, wider or within, venue, bool(wider)), key=key)
    return latest["scan"]


def _shared_scope(job: Job, within: Scope, extent: tuple[int, ...]) -> Scope | None:
    """What to scan at once for a job that reads many scopes: them all, or else one legislature."""
    if (wider := job.wider_scope) is None:
        return None
    if "votes" in job.given:  # they are in memory already
        return wider if _holds(wider, within) else None

    def n_rollcalls(*scopes: Scope) -> int:
        inside = " AND ".join(part for each in scopes for part in _conditions(each).values())
        count = partial(job.table, "votes:n_rollcalls", {"inside": inside})
        return job.once((inside, extent), count)[0][0].as_py()

    if not _holds(wider, within) and n_rollcalls(wider, within) < n_rollcalls(within):
        return None

    def fits(part: Scope) -> bool:
        n_votes = narrowing.count_votes(job)
        return limits.fits(_SHARED_BYTES_A_VOTE * n_votes * n_rollcalls(part) / max(extent[0], 1))

    for part in (wider, {**wider, "legislature": within["legislature"]}):
        if job.once(("fits", repr(part), extent), partial(fits, part)):
            return part
    return None


def _values(wanted: str | list[str] | None) -> list[Any]:
    return wanted if isinstance(wanted, list) else [wanted]


def _inside(places: ByPlace[T], within: Scope) -> Iterator[T]:
    sessions = _values(within["session"])
    for legislature in list(places) if within["legislature"] is None else [within["legislature"]]:
        for (session, chamber), found in places[legislature].items():
            if within["chamber"] in (None, chamber) and (sessions == [None] or session in sessions):
                yield found


def _holds(outer: Scope, inner: Scope) -> bool:
    return all(
        outer[level] is None or set(_values(inner[level])) <= set(_values(outer[level]))
        for level in scope.LEVELS
    )


def _conditions(within: Scope) -> dict[str, str]:
    """For each level, SQL that DuckDB can push down into a scan, as it cannot `in_scope`."""
    return {
        level: "true"
        if within[level] is None
        else f"{level} IN ({', '.join(map(sql.literal, _values(within[level])))})"
        for level in scope.LEVELS
    }


def _check_given(job: Job, name: str | None) -> None:
    from legisdb.ingest.model.positions import ABSENT, POSITIONS, position_of

    labels = job.given["votes"]["position"].unique()
    codes = [ABSENT if label is None else position_of(label) for label in labels.to_pylist()]
    positions = pa.array(POSITIONS).take(pa.array(codes, pa.int8()))
    job.register("legisdb_positions", pa.table({"label": labels, "position": positions}))
    job.rows("votes:given")
    if wrong := job.rows("votes:unknown_positions"):
        raise InputError(
            f"{name} has a row with a NULL id or an unknown position, such as {wrong[0]}. "
            "Positions are yea, nay, present and absent; map others with CASE."
        )
