"""The members of a legislature, its bills and their votes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy import special

from legisdb.kernels import Array
from legisdb.simulate.business import amendments_of, dead_bills, histories
from legisdb.simulate.shared import (
    ABSENCE,
    SimulatedSession,
    introduction_days,
    proposals,
    sponsors_of,
    subjects_of,
    table_of,
)
from legisdb.simulate.words import SYLLABLES, made_up, texts_of

_FIRST_NAMES = "Ada Ben Cora Dev Eli Fay Gus Hana Ivo June Kai Lena Milo Nora Omar Pia Rosa Sam"
_TURNOVER = 0.15
_YEA, _NAY, _ABSENT = range(3)


class _Docket(NamedTuple):
    """A session's bills that reach a vote, with each one's (discrimination, difficulty)."""

    session: SimulatedSession
    bill_ids: pa.Array
    introduced: Array
    parameters: Array


def _seat_holders(
    rng: np.random.Generator, chambers: Mapping[str, int], sessions: int
) -> dict[tuple[int, str], Array]:
    """The people in each session and chamber, numbered from 0."""
    holders, n_people = {}, 0
    for chamber, size in chambers.items():
        seated = np.zeros(size, int)
        for session in range(sessions):
            new = rng.random(size) < (_TURNOVER if session else 1)
            seated[new] = n_people + np.arange(new.sum())
            n_people += int(new.sum())
            holders[session, chamber] = seated.copy()
    return holders


def simulate(
    *,
    chambers: Mapping[str, int] | None = None,
    bills: int = 240,
    sessions: int = 2,
    words: int = 200,
    seed: int = 0,
    dead: int = 0,
    amendments: int = 0,
) -> dict[str, pa.Table]:
    """The plain tables of a legislature whose votes follow its bills' topics and sponsors.

    `chambers` gives each chamber's seats, `bills` is per session and `words` per bill. Every
    chamber votes on each of `bills`. `legislators.true_position` holds the simulated ideal points.

    `dead` more bills a session never reach a vote, the minority's above all; with them come every
    bill's `actions` and committee. `amendments` a session are each put to one chamber's vote.
    Neither changes the other rows.
    """
    rng = np.random.default_rng(seed)
    chambers = chambers or {"house": 120, "senate": 40}
    holders = _seat_holders(rng, chambers, sessions)
    legislators = _legislators(rng, max(people.max() for people in holders.values()) + 1)
    people = legislators["legislator_id"].combine_chunks()
    position = legislators["true_position"].to_numpy()
    terms = [
        SimulatedSession(
            n + 1, {name: holders[n, name] for name in chambers}, people, position, words
        )
        for n in range(sessions)
    ]
    tables = {"legislators": legislators, "service": _service(terms, legislators["party"])}

    session_of = np.repeat(np.arange(sessions), bills)
    number = np.tile(np.arange(bills), sessions) + 1
    bill_ids = pa.array([f"b{n}-{s + 1}" for n, s in zip(number, session_of, strict=True)])
    mixtures, parameters = proposals(rng, len(bill_ids))
    subjects = subjects_of(mixtures)
    introduced = np.concatenate([introduction_days(term.number, bills) for term in terms])
    tables["bills"] = table_of(
        bill_id=bill_ids,
        legislature="simulated",
        session=(session_of + 1).astype(str),
        number=number,
        title=[f"A simulated bill on {subject}" for subject in subjects],
        introduced=introduced,
        subject=subjects,
    )
    dockets = []
    for term in terms:
        own = session_of == term.number - 1
        dockets.append(_Docket(term, bill_ids.filter(own), introduced[own], parameters[own]))
    for term, ids, days, own_parameters in dockets:
        signed = zip(ids.to_pylist(), days, own_parameters[:, 0], strict=True)
        _append(tables, {"sponsors": sponsors_of(rng, term, signed, 5)})
    passage = [_passage_votes(rng, docket, chamber) for docket in dockets for chamber in chambers]
    tables["documents"] = table_of(
        doc_id=bill_ids, bill_id=bill_ids, text=texts_of(rng, mixtures, words)
    )
    for more in passage:
        _append(tables, more)

    # Each addition has a stream of its own, so that asking for it changes no other row.
    for n, (term, ids, days, _) in enumerate(dockets):
        if dead:
            _append(tables, dead_bills(np.random.default_rng([seed, 1, n]), term, dead))
        if amendments:
            stream = np.random.default_rng([seed, 2, n])
            _append(tables, amendments_of(stream, term, amendments, ids, days))
    if dead:
        tables |= histories(np.random.default_rng([seed, 3]), tables, list(chambers))
    return tables


def _legislators(rng: np.random.Generator, n: int) -> pa.Table:
    party = np.where(rng.random(n) < 0.46, "R", "D")
    position = np.where(party == "R", 0.9, -0.9) + rng.normal(0, 0.4, n)
    surnames = made_up(rng.permutation(len(SYLLABLES) ** 3)[:n])
    names = [f"{rng.choice(_FIRST_NAMES.split())} {surname.title()}" for surname in surnames]
    ids = [f"L{person:04d}" for person in range(n)]
    return table_of(legislator_id=ids, name=names, party=party, true_position=position)


def _service(terms: list[SimulatedSession], party: pa.ChunkedArray) -> pa.Table:
    return pa.concat_tables(
        table_of(
            legislator_id=term.people.take(seated),
            party=party.take(seated),
            **term.place,
            chamber=chamber,
        )
        for term in terms
        for chamber, seated in term.seated.items()
    )


def _passage_votes(rng: np.random.Generator, docket: _Docket, chamber: str) -> dict[str, pa.Table]:
    """One chamber's roll call on each bill, 20 days after the bill's last step."""
    term, bill_ids, introduced, parameters = docket
    seated = term.seated[chamber]
    ids = pa.array([f"{chamber}{n + 1}-{term.number}" for n in range(len(bill_ids))])
    log_odds = np.outer(parameters[:, 0], term.position[seated]) + parameters[:, 1:]
    cast = np.where(rng.random(log_odds.shape) < special.expit(log_odds), _YEA, _NAY)
    cast[rng.random(log_odds.shape) < ABSENCE] = _ABSENT
    passed = (cast == _YEA).sum(axis=1) > (cast == _NAY).sum(axis=1)
    row, seat = np.divmod(np.arange(cast.size), len(seated))
    return {
        "rollcalls": table_of(
            rollcall_id=ids,
            date=introduced + 20 * (list(term.seated).index(chamber) + 1),
            bill_id=bill_ids,
            doc_id=bill_ids,
            question="On Passage",
            result=np.where(passed, "Passed", "Failed"),
            is_passage=True,
            **term.place,
            chamber=chamber,
        ),
        "votes": table_of(
            rollcall_id=ids.take(row),
            legislator_id=term.people.take(seated[seat]),
            position=pa.array(["yea", "nay", "absent"]).take(cast.ravel()),
        ),
    }


def _append(tables: dict[str, pa.Table], more: Mapping[str, pa.Table]) -> None:
    for name, rows in more.items():
        parts = [tables[name], rows] if name in tables else [rows]
        tables[name] = pa.concat_tables(parts, promote_options="default")
