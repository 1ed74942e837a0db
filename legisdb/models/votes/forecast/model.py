"""A stored forecast."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from legisdb.data.seats import Seating
from legisdb.data.text.counted import WORDLESS
from legisdb.kernels import Array
from legisdb.models.votes.cases import Cases
from legisdb.models.votes.forecast import blend, drafts, evidence, wording
from legisdb.models.votes.forecast.content import Content, from_signatures
from legisdb.models.votes.forecast.evidence import Evidence
from legisdb.models.votes.forecast.members import FittedMembers
from legisdb.models.votes.forecast.precedents import Outlook, Precedents, runs
from legisdb.models.votes.methods import Prediction
from legisdb.models.votes.parameters import parameter
from legisdb.numeric.arrays import places
from legisdb.parallel import threads
from legisdb.storage.catalog import Stored

POOLS = ("passage", "motions")
STRANGE = "no chance of passage: the text resembles nothing in the file, and there is no sponsor"
UNTELLING = (
    "no chance of passage: the file has too little to tell whose side a text is on; name a "
    "sponsor, pass scheduled := true, or import the bills that had no vote"
)
_BATCH = 256  # cases
_SUMMARY_LENGTH = np.log(400)  # a shorter draft describes a bill, and its length says nothing


def situated(known: Evidence, content: Array, members: FittedMembers) -> Evidence:
    """With the context that depends on `known.side`. `content` is cases by (side, breadth)."""
    added = {"content side": content[:, 0] * known.side, "content breadth": content[:, 1]}
    return evidence.with_sponsorship(replace(known, context=known.context | added), members)


class Forecaster:
    def __init__(self, stored: Stored, options: Mapping[str, Any]) -> None:
        self.options, self.members = options, FittedMembers(stored)
        everything = stored("forecast_terms")
        terms = dict.fromkeys(wording.FIELDS, everything[:0]) | runs(everything, "field")
        self.topics = {name: rows["topic"] for name, rows in terms.items()}
        self.fields = {
            name: wording.Field(name, rows["term"].combine_chunks(), rows["idf"].to_numpy())
            for name, rows in terms.items()
        }
        self.content, self._numbers = Content.load(stored, terms), stored("model_parameters")
        read_once = cache(stored)

        def of_pool(pool: str, table: str) -> pa.Table:
            return read_once(table).filter(pc.field("pool") == pool)

        self.pools = {
            pool: Precedents(partial(of_pool, pool), self.fields, self.members)
            for pool in stored("forecast_precedents")["pool"].unique().to_pylist()
        }

    def predict(self, cases: Cases, seating: Seating) -> Prediction:
        known, notes = self.read(cases)
        found = [np.zeros(0)]
        for case, outlook in enumerate(self.outlooks(known, seating.members, cases.scheduled)):
            chance = outlook.chance[seating.of(case)]
            found.append(chance if known.context["yea_supports"][case] else 1 - chance)
        return Prediction(np.concatenate(found), notes, self.members.stances(seating.members)[1])

    def pool_of(self, known: Evidence) -> Array:
        """The pool that forecasts each case. A drafted amendment needs past ones with offerers."""
        motions = self.pools.get("motions")
        if motions is None or len(self.pools) == 1:
            return np.full(len(known), next(iter(self.pools)))
        learned = ~known.is_draft | motions.past.context["is_amendment"].any()
        return np.where(known.column("is_motion") & learned, "motions", "passage")

    def _gatekeeping(self, known: Evidence, scheduled: bool) -> Array:
        """For each case, how far it is to be forecast as one that the leaders did not choose."""
        if scheduled or (self.pool_of(known) != "passage").all():
            return np.zeros(len(known))
        chambers = known.column("chamber")
        gates = {name: drafts.gatekeeping(self.pools["passage"], name) for name in set(chambers)}
        return np.array([gates[name] for name in chambers])

    def read(self, cases: Cases) -> tuple[Evidence, dict[int, str]]:
        """The cases as numbers, and notes on what is missing."""
        words = {name: field.read(cases, self.options) for name, field in self.fields.items()}
        facts, context = evidence.plain_facts(cases, self.options)
        known = Evidence(facts, words, context, self.members.sides(facts["majority"]))
        is_draft = known.is_draft
        brief = is_draft & (context["text_length"] < _SUMMARY_LENGTH)
        context["text_length"][brief] = context["title_length"][brief] = np.nan
        # Leaders ask for two thirds on what they expect to pass easily, so a roll call's rule is
        # evidence of its support. A draft's is that only if it is scheduled under a special rule.
        is_special = (context["requires"] != 0.5) & cases.scheduled
        context["requires"][is_draft & ~is_special] = np.nan
        unwanted = wording.left_out(self.options)
        past = pa.concat_tables(pool.rows for pool in self.pools.values())
        unsponsored = pc.list_value_length(facts["backers"]).to_numpy() == 0
        wordless = sum(np.diff(words[field].indptr) for field in wording.WORDING) == 0
        strange = is_draft & unsponsored
        for case in np.flatnonzero(strange):
            draft = cases.take(np.array([case]))
            strange[case] = wording.is_strange(draft, self.fields, self.options)
        unsided = (self._gatekeeping(known, cases.scheduled) > 0) & (not self.content.sharpness)
        remarks = {
            STRANGE: strange,
            UNTELLING: unsponsored & unsided & ~strange,
            WORDLESS: wordless & (not {"text", "title"} <= unwanted),
            "no text: the title stands in for it": wording.only_titled(cases) & ~wordless,
            "no sponsor: taken to be like those of similar proposals": (
                unsponsored & (past["sponsor"].null_count < len(past)) & ~strange & ~unsided
            ),
            "no amendment or motion like it was learned from: forecast as a bill": (
                known.column("is_motion") & (self.pool_of(known) == "passage")
            ),
            "what was moved, and by whom, is not in the file": ~known.column("has_proposer"),
            "no precedent in this chamber": ~pc.is_in(facts["chamber"], past["chamber"]).to_numpy(),
            "the model was fitted to this roll call, so this is no forecast": (
                places(facts["rollcall_id"], past["rollcall_id"]) >= 0
            ),
        }
        notes = (
            "; ".join(r for r, where in remarks.items() if where[k]) for k in range(len(cases))
        )
        return known, {case: note for case, note in enumerate(notes) if note}

    def outlooks(self, known: Evidence, members: pa.Table, scheduled: bool) -> Iterator[Outlook]:
        """Each case's forecast, for all of `members`. Only drafts can be unscheduled."""
        loyalty = parameter(self._numbers, "loyalty")
        for start in range(0, len(known), _BATCH):
            threads.check_interrupt()
            batch = known.take(np.arange(start, min(start + _BATCH, len(known))))
            content, pools = self.content.of(batch.words), self.pool_of(batch)
            found: dict[Any, Outlook] = {}
            for pool in np.unique(pools):
                rows = np.flatnonzero(pools == pool)
                own = situated(batch.take(rows), content[rows], self.members)
                found |= dict(zip(rows, self.pools[pool].outlooks(own, members), strict=True))
            chosen = [found[case] for case in range(len(batch))]
            if (gates := self._gatekeeping(batch, scheduled)).any():
                chosen = self._unchosen(batch, content, members, chosen, gates)
            # A sponsor stands by the proposal as often as sponsors do; a draft's cosponsors too.
            floors = np.array([0, 0 if scheduled else loyalty[0], loyalty[1]])
            for outlook, floor in zip(chosen, floors[blend.roles(batch, members)], strict=True):
                yield replace(outlook, chance=np.maximum(outlook.chance, floor))

    def _unchosen(
        self,
        known: Evidence,
        content: Array,
        members: pa.Table,
        chosen: list[Outlook],
        gates: Array,
    ) -> list[Outlook]:
        """Mixes each draft's forecasts as either side's with that for a scheduled one."""
        positive = drafts.p_positive(known, content[:, 0] * self.content.sharpness, self.members)
        # The more cosponsors a draft has, the more they speak for it in place of its words.
        signed, sureness = from_signatures(known.facts, self.members)
        breadth = drafts.breadth(content + sureness[:, 1:] * (signed - content))
        broader = blend.logit(breadth) - blend.logit(parameter(self._numbers, "usual breadth"))
        as_either = [
            drafts.as_it_stands(
                self.pools["passage"],
                situated(replace(known, side=np.full(len(known), side)), content, self.members),
                known.side == side,
                members,
                self.members.stances(members)[0],
                drafts.contests(list(self.pools.values())),
                broader,
            )
            for side in (1.0, -1.0)
        ]
        shares = np.column_stack([gates * positive, gates * (1 - positive), 1 - gates])
        return list(map(drafts.mixture, zip(*as_either, chosen, strict=True), shares))
