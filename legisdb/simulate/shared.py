"""What the parts of a simulated legislature share."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from legisdb.kernels import Array
from legisdb.simulate.words import TOPICS

ABSENCE = 0.04


@dataclass(frozen=True)
class SimulatedSession:
    """`seated` has each chamber's members, as indices of `people` and `position`."""

    number: int
    seated: dict[str, Array]
    people: pa.Array
    position: Array
    words: int

    @property
    def first_chamber(self) -> Array:
        """The members of the chamber in which bills begin."""
        return next(iter(self.seated.values()))

    @property
    def place(self) -> dict[str, str]:
        return {"legislature": "simulated", "session": str(self.number)}


def proposals(rng: np.random.Generator, n: int) -> tuple[Array, Array]:
    """Returns (mixtures of topics, (discrimination, difficulty)) for n proposals."""
    mixtures = rng.dirichlet(np.full(len(TOPICS), 0.08), n)
    effects = np.array([topic[:2] for topic in TOPICS.values()])
    return mixtures, mixtures @ effects + rng.normal(0, [0.9, 0.7], (n, 2))


def subjects_of(mixtures: Array) -> Array:
    """The name of each proposal's largest topic."""
    return np.array(list(TOPICS))[mixtures.argmax(axis=1)]


def introduction_days(session: int, n: int) -> Array:
    """The days of n bills, spread over most of a session. Session 1 opens in 2021."""
    opened = np.datetime64(f"{2019 + 2 * session}-01-01")
    return opened + 5 + np.arange(1, n + 1) * 640 // n


def sponsors_of(
    rng: np.random.Generator,
    session: SimulatedSession,
    bills: Iterable[tuple[str, np.datetime64, float]],
    mean_cosponsors: int,
) -> pa.Table:
    """Rows of `sponsors` for `bills`, each given as (id, day, discrimination)."""
    rows = []
    for bill, day, slope in bills:
        keen = keenest(rng, session.first_chamber, session.position, slope)
        for rank, person in enumerate(keen[: 1 + rng.poisson(mean_cosponsors)]):
            who = {"bill_id": bill, "legislator_id": session.people[person].as_py()}
            rows.append(who | {"role": "cosponsor" if rank else "sponsor", "joined": day.item()})
    return pa.Table.from_pylist(rows)


def keenest(rng: np.random.Generator, seated: Array, position: Array, slope: float) -> Array:
    """The members in the order in which they would sign a proposal of this discrimination."""
    return seated[np.argsort(-slope * position[seated] / 2 - rng.gumbel(size=len(seated)))]


def table_of(**columns: object) -> pa.Table:
    """A table whose first column sets the length; a single text or flag fills its column."""
    n = len(pa.array(next(iter(columns.values()))))
    return pa.table({k: [v] * n if isinstance(v, str | bool) else v for k, v in columns.items()})
