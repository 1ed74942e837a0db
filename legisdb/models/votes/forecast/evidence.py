"""What is known of proposals before the vote, as numbers."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from legisdb.kernels import Array
from legisdb.models.votes.cases import Cases
from legisdb.models.votes.forecast import wording
from legisdb.models.votes.forecast.members import FittedMembers, flattened, position, with_majority

# The facts that go with each input that a user can leave out, besides the sponsors.
FACTS = {
    "procedure": ("requires",),
    "dates": ("day", "weekday", "age"),
    "text": ("text_length",),
    "title": ("title_length",),
}
_LIKENESS = {"text": 0.55, "title": 0.28, "opening": 0.17}


@dataclass(frozen=True)
class Evidence:
    """Each part has a row for each case. A fact of the context that is not known is NaN.

    `side` is the end of the first dimension, 1 or -1, that is taken to hold the majority.
    """

    facts: pa.Table
    words: dict[str, sparse.csr_array]
    context: dict[str, Array]
    side: Array

    def __len__(self) -> int:
        return len(self.side)

    @property
    def is_draft(self) -> Array:
        return self.facts["rollcall_id"].is_null().to_numpy()

    def take(self, rows: Array) -> Evidence:
        return Evidence(
            self.facts.take(rows),
            {field: vectors[rows] for field, vectors in self.words.items()},
            {name: values[rows] for name, values in self.context.items()},
            self.side[rows],
        )

    def column(self, name: str) -> Array:
        return self.facts[name].to_numpy()

    def same(self, name: str, others: Evidence) -> Array:
        """Cases by others: whether they have the same value in this column of `facts`."""
        values = pa.concat_arrays([side.facts[name].combine_chunks() for side in (self, others)])
        codes = values.fill_null("").dictionary_encode().indices.to_numpy()
        return np.equal.outer(codes[: len(self)], codes[len(self) :])


def days(column: pa.ChunkedArray) -> Array:
    """Since 1970, or NaN."""
    return column.cast(pa.int32()).cast(pa.float64()).to_numpy().copy()


def likeness(cosines: Mapping[str, Array]) -> Array:
    """How alike two wordings are, from 0 to 1, given each field's cosine."""
    text, title, opening = (share * cosines[field] for field, share in _LIKENESS.items())
    return text + title + opening


def nearest(alike: Array) -> Array:
    """Weights, summing to 1 in each row, by the sixth power, so that the few nearest prevail."""
    square = np.square(np.maximum(alike, 0))
    weights = square * square * square + 1e-9
    return weights / weights.sum(axis=1, keepdims=True)


def plain_facts(cases: Cases, options: Mapping[str, Any]) -> tuple[pa.Table, dict[str, Array]]:
    """Returns (the facts, the context that needs no model), less what the user left out."""
    facts, day, unwanted = cases.facts, days(cases.facts["date"]), wording.left_out(options)
    context = {
        "requires": facts["required_share"].to_numpy().copy(),
        "text_length": np.log1p(cases.texts.sizes[cases.text_of]),
        "title_length": np.log1p(pc.binary_length(wording.titles(cases)).fill_null(0).to_numpy()),
        "day": day,
        "weekday": (day + 3) % 7,
        "age": np.log1p(np.maximum(day - days(facts["introduced"]), 0)),
        **{name: facts[name].to_numpy() * 1.0 for name in ("is_amendment", "yea_supports")},
    }
    for name in (name for group in unwanted for name in FACTS.get(group, ())):
        context[name] = np.zeros(len(facts))
    if "sponsors" in unwanted:
        facts = emptied(facts, np.ones(len(facts), bool), "backers", "bill_sponsors")
    return facts, context


def emptied(facts: pa.Table, rows: Array, *columns: str) -> pa.Table:
    """With nobody in these lists of people, in the rows of a mask."""
    for name in columns:
        lists = pc.if_else(rows, pa.scalar([], facts[name].type), facts[name].combine_chunks())
        facts = facts.drop_columns(name).append_column(name, lists)
    return facts


def with_sponsorship(known: Evidence, members: FittedMembers) -> Evidence:
    """Adds who backs each case, as seen from the majority's side, and a column `sponsor`."""
    case, people = flattened(known.facts["backers"])
    stances = members.facing(people, known.side[case])
    x, is_sponsor = position(stances), people["is_sponsor"].to_numpy()
    bill, authors = flattened(known.facts["bill_sponsors"])

    def total(values: Array, of: Array = case) -> Array:
        return np.bincount(of, values, len(known))

    n, n_majority = total(np.ones(len(case))), total(with_majority(stances))
    leads = is_sponsor | (total(is_sponsor) == 0)[case]  # cosponsors stand in for a sponsor
    n_leads, mean = np.maximum(total(leads), 1), total(x) / np.maximum(n, 1)
    at_home = members.chambers(people) == known.column("chamber")[case]
    bill_side = total(members.facing(authors, known.side[bill])[:, 0], bill)
    backing = {
        "known": (n > 0) * 1.0,
        "position": total(x * leads) / n_leads,
        "party": total(stances[:, 0] * leads) / n_leads,
        "sits here": total(at_home * leads) / n_leads,
        "backers": np.log1p(n),
        "majority": np.log1p(n_majority),
        "minority": np.log1p(n - n_majority),
        "majority here": np.sqrt(total(at_home & with_majority(stances))),
        "minority here": np.sqrt(total(at_home & ~with_majority(stances))),
        "majority share": (n_majority + 0.5) / (n + 1),
        "mean": mean,
        "spread": np.sqrt(total((x - mean[case]) ** 2) / np.maximum(n, 1)),
    }
    context = known.context | {f"sponsor {name}": values for name, values in backing.items()}
    context["bill's side"] = np.sign(bill_side) * known.column("is_motion")
    first = np.full(len(known), -1)
    first[case[leads][::-1]] = np.flatnonzero(leads)[::-1]
    sponsor = people["legislator_id"].take(pa.array(first, mask=first < 0))
    return replace(known, facts=known.facts.append_column("sponsor", sponsor), context=context)
