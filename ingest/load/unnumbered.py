"""Keeps Voteview's roll calls from doubling the official ones while no file ties their numbers.

Each official roll call is matched to the unnumbered one that its states voted most like. The
match is marked as inferred and Voteview's roll is held, so that a later file can overrule it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from legisdb.ingest.load.writer import Writer
from legisdb.ingest.model.coded import encode
from legisdb.ingest.model.extract import Extract, VoteBlock
from legisdb.ingest.model.positions import POSITIONS

RANK = 70
_TOLERANCE = 0.04  # of those voting: editions differ in a few cells, and in who has a line
_SKIPPED = 60  # Voteview leaves out quorum calls, so its numbers fall behind the official ones
_FAR = 1e6


def match(writer: Writer) -> Extract | None:
    """The ids that matching ties together, as an extract to load; their rolls are now held."""
    if not writer.count("unnumbered:any"):
        return None
    chambers: dict[Any, list[dict[str, Any]]] = defaultdict(list)
    for roll in writer.table("unnumbered:profiles").to_pylist():
        chambers[roll["session"], roll["chamber"]].append(roll)
    extract = Extract("matched votes", "matched", RANK, writer.settings)
    for rolls in chambers.values():
        bare = [roll for roll in rolls if roll["bare"]]
        for official, unnumbered in _pairs([roll for roll in rolls if not roll["bare"]], bare):
            outside = unnumbered.removeprefix("voteview:")
            extract.add_rollcall_id(official, "voteview", outside, inferred=True)
    if not extract.claims:
        return None
    claims = extract.claims["rollcall_ids"]
    writer.give_keys(claim.values["id"] for claim in claims)
    writer.run("unnumbered:hold")
    writer.counts["matched", "rollcalls"] += len(claims)
    return extract


def _pairs(official: list[dict[str, Any]], bare: list[dict[str, Any]]) -> Iterator[tuple[str, str]]:
    from scipy.optimize import linear_sum_assignment
    from scipy.spatial.distance import cdist

    if not official or not bare:
        return
    rolls, split = official + bare, len(official)
    states = sorted({state for roll in rolls for state in roll["states"] if state})
    index = {state: i for i, state in enumerate([None, *states])}
    counts = np.zeros((len(rolls), len(index), 2))
    for i, roll in enumerate(rolls):
        counts[i, [index[state] for state in roll["states"]]] = np.c_[roll["yeas"], roll["nays"]]
    totals, by_state = counts.sum(axis=1), counts.reshape(len(rolls), -1)
    placed = counts[:, 0].sum(axis=1) == 0
    distance = np.where(
        np.outer(placed[:split], placed[split:]),
        cdist(by_state[:split], by_state[split:], "cityblock"),
        cdist(totals[:split], totals[split:], "cityblock"),
    )
    numbers = np.array([roll["number"] or 0 for roll in rolls])
    lag = numbers[:split, None] - numbers[split:]
    first_year = np.array([[bool(roll["first_year"])] for roll in official])
    days = np.array([roll["date"].toordinal() if roll["date"] else np.nan for roll in rolls])
    possible = distance <= np.maximum(2, _TOLERANCE * totals[:split].sum(axis=1, keepdims=True))
    possible &= ~(abs(days[:split, None] - days[split:]) > 1)
    possible &= ~first_year | ((lag >= 0) & (lag <= _SKIPPED))
    # Among rolls that look alike, such as two on party lines, the order of voting decides.
    expected = np.where(first_year, 0, -len(bare) / 2)
    cost = np.where(possible, distance + ((lag - expected) / 1e4) ** 2, _FAR)
    for i, j in zip(*linear_sum_assignment(cost), strict=True):
        if possible[i, j]:
            yield official[i]["rollcall_id"], bare[j]["rollcall_id"]


def release(writer: Writer, extracts: Sequence[Extract]) -> Extract | None:
    """Undo the matches that `extracts` settle or contradict, and return their votes to load."""
    stated = [
        (claim.values["id"], claim.values["rollcall_id"])
        for extract in extracts
        for claim in extract.claims.get("rollcall_ids", ())
        if claim.values["scheme"] == "voteview" and not claim.values["inferred"]
    ]
    if not stated or not writer.count("tables:size", table="held_votes"):
        return None
    writer.give_rows("rows", ["id", "rollcall_id"], stated)
    writer.run("unnumbered:overruled")
    held = writer.table("unnumbered:held")
    writer.run("unnumbered:release")
    if not len(held):
        return None
    extract = Extract("held votes", "matched", RANK, writer.settings)
    rollcalls = encode(held["voteview_id"]).map(lambda name: f"voteview:{name}")
    positions = np.array(encode(held["position"]).map(POSITIONS.index).tolist(), np.int8)
    extract.votes.append(VoteBlock(rollcalls, encode(held["legislator_id"]), positions, RANK))
    for name in rollcalls.values:
        outside = name.removeprefix("voteview:")
        chamber = "house" if outside[0] == "H" else "senate"
        congress = outside[1:].partition("-")[0]
        extract.add(
            "rollcalls", rollcall_id=name, legislature="us", session=congress, chamber=chamber
        )
    return extract
