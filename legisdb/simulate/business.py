"""A session's other business: bills that die, amendments, and each bill's history."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import special

from legisdb.kernels import Array
from legisdb.simulate.shared import (
    ABSENCE,
    SimulatedSession,
    introduction_days,
    keenest,
    proposals,
    sponsors_of,
    subjects_of,
    table_of,
)
from legisdb.simulate.words import texts_of


def dead_bills(rng: np.random.Generator, session: SimulatedSession, n: int) -> dict[str, pa.Table]:
    """Of three times as many bills, those that the first chamber's median member likes least."""
    mixtures, parameters = proposals(rng, 3 * n)
    median = np.median(session.position[session.first_chamber])
    appeal = parameters @ [median, 1] + rng.normal(0, 4, 3 * n)
    shelved = np.sort(np.argsort(appeal)[:n])
    ids = [f"d{k + 1}-{session.number}" for k in range(n)]
    subjects = subjects_of(mixtures[shelved])
    introduced = introduction_days(session.number, n)
    sponsors = sponsors_of(
        rng, session, zip(ids, introduced, parameters[shelved, 0], strict=True), 3
    )
    titles = [f"A simulated bill on {subject}" for subject in subjects]
    texts = texts_of(rng, mixtures[shelved], session.words)
    return {
        "bills": table_of(
            bill_id=ids, title=titles, introduced=introduced, subject=subjects, **session.place
        ),
        "sponsors": sponsors,
        "documents": table_of(doc_id=ids, bill_id=ids, text=texts),
    }


def amendments_of(
    rng: np.random.Generator, session: SimulatedSession, n: int, bills: pa.Array, introduced: Array
) -> dict[str, pa.Table]:
    """Amendments, which please fewer than bills do. One in five meets a motion to table."""
    mixtures, parameters = proposals(rng, n)
    amended = rng.integers(len(bills), size=n)
    tabled = rng.random(n) < 0.2
    ids = [f"a{k + 1}-{session.number}" for k in range(n)]
    turn = np.arange(n) % len(session.seated)
    chambers = np.array(list(session.seated))[turn]
    offerers, votes, results = [], [], []
    for k, (slope, level) in enumerate(parameters):
        seated = session.seated[chambers[k]]
        offerers.append(keenest(rng, seated, session.position, slope)[0])
        chance = special.expit(slope * session.position[seated] + level - 2)
        supports = (rng.random(len(seated)) < chance) | (seated == offerers[-1])
        cast = np.where(supports != tabled[k], "yea", "nay").astype(object)
        cast[rng.random(len(seated)) < ABSENCE] = "absent"
        voters = session.people.take(seated)
        votes.append(table_of(legislator_id=voters, rollcall_id=ids[k], position=cast))
        results.append("Passed" if sum(cast == "yea") > sum(cast == "nay") else "Failed")
    subjects = subjects_of(mixtures)
    return {
        "amendments": table_of(
            amendment_id=ids,
            bill_id=bills.take(amended),
            legislator_id=session.people.take(offerers),
            purpose=[f"A simulated amendment on {subject}" for subject in subjects],
            text=texts_of(rng, mixtures, session.words // 4),
        ),
        "rollcall_amendments": table_of(
            rollcall_id=ids,
            amendment_id=ids,
            kind=np.where(tabled, "table", "amendment"),
            yea_supports=~tabled,
        ),
        "rollcalls": table_of(
            rollcall_id=ids,
            date=introduced[amended] + 20 * (turn + 1),
            bill_id=bills.take(amended),
            question=np.where(tabled, "On the Motion to Table", "On the Amendment"),
            result=results,
            is_passage=False,
            chamber=chambers,
            **session.place,
        ),
        "votes": pa.concat_tables(votes),
    }


def histories(
    rng: np.random.Generator, tables: Mapping[str, pa.Table], chambers: list[str]
) -> dict[str, pa.Table]:
    """Each bill's actions, which follow its passage votes, and its committee."""
    passage_votes: dict[str, list[dict[str, Any]]] = {}
    for vote in tables["rollcalls"].filter(pc.field("is_passage")).to_pylist():
        passage_votes.setdefault(vote["bill_id"], []).append(vote)
    bills, actions = tables["bills"], []
    for bill in bills.to_pylist():
        day, votes = bill["introduced"], passage_votes.get(bill["bill_id"], [])
        steps: list[tuple[Any, ...]] = [(day, chambers[0], s) for s in ("introduced", "referred")]
        if votes or rng.random() < 0.1:
            steps.append((day + timedelta(12), chambers[0], "reported"))
        for vote, stage in zip(votes, ("passed_origin", "passed_second"), strict=False):
            passed = vote["result"] == "Passed"
            steps.append((vote["date"], vote["chamber"], stage if passed else "failed"))
            if not passed:
                break
        if votes and all(vote["result"] == "Passed" for vote in votes):
            last = "vetoed" if rng.random() < 0.05 else "enacted"
            steps.append((votes[-1]["date"] + timedelta(10), None, last))
        actions += [(bill["bill_id"], *step) for step in steps]
    columns = list(map(list, zip(*actions, strict=True)))
    return {
        "actions": pa.table(columns, ["bill_id", "date", "chamber", "stage"]),
        "bill_committees": table_of(
            bill_id=bills["bill_id"], committee=pc.utf8_title(bills["subject"])
        ),
    }
