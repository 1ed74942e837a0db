"""Roll calls and drafts as they are known before the vote."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from legisdb.data import scope, seats
from legisdb.data.text import documents, vocabulary
from legisdb.data.text.counted import Counted
from legisdb.data.text.texts import Texts
from legisdb.errors import InputError
from legisdb.kernels import Array
from legisdb.models.stored import StoredModel
from legisdb.models.votes.membership import majorities
from legisdb.numeric.arrays import numbered, places
from legisdb.storage import catalog
from legisdb.storage.job import Job

_WORDED = ("question", "requires", "title")
_WITH_SPONSORS = ("introduced", "majority", "required_share")
_BACKERS = pa.list_(
    pa.struct({"legislator_id": pa.string(), "party": pa.string(), "is_sponsor": pa.bool_()})
)
_DRAFTS = pa.schema(
    dict.fromkeys(
        [*scope.LEVELS, *_WORDED, "rollcall_id", "bill_id", "doc_id", "bill"], pa.string()
    )
    | dict.fromkeys(["date", "introduced"], pa.date32())
    | {"is_passage": pa.bool_(), "backers": _BACKERS, "majority": pa.string()}
)


@dataclass(frozen=True)
class Cases:
    """What a vote model predicts. A case is a roll call, or a draft before one chamber.

    `facts` has a row for each, from `cases:facts`. Case i's wording is `texts[text_of[i]]`.
    `scheduled` is false for a draft that the leaders are not known to have chosen.
    """

    facts: pa.Table
    texts: Texts
    text_of: Array
    scheduled: bool = True

    def __len__(self) -> int:
        return len(self.facts)

    def take(self, cases: Array) -> Cases:
        """These cases, by index or mask."""
        rows = np.arange(len(self))[cases]
        return replace(self, facts=self.facts.take(rows), text_of=self.text_of[rows])

    @property
    def bills(self) -> Array:
        """A number for each case's bill, in the order of the ids. A split keeps a bill whole."""
        return pc.rank(self.facts["bill"], tiebreaker="dense").to_numpy().astype(np.int64) - 1

    def digest(self, with_sponsors: bool) -> str:
        """A fingerprint of the facts and the texts."""
        parts, plain = [], []
        for name, column in zip(self.facts.column_names, self.facts.columns, strict=True):
            if not pa.types.is_list(column.type):
                plain += [name] if with_sponsors or name not in _WITH_SPONSORS else []
            elif with_sponsors:
                people = column.combine_chunks()
                parts.append(pa.Table.from_struct_array(people.flatten()))
                parts.append(people.value_lengths().to_numpy())
        parts.append(self.facts.select(plain))
        return catalog.digest(*parts, self.texts.digests[self.text_of])

    def learn(
        self, job: Job, rules: vocabulary.Rules, are_whole: bool = True, narrow: bool = False
    ) -> Counted:
        """The vocabulary of these cases' texts alone, and their counts of it.

        Only whole texts can show that a stop word is misspelt; titles may simply lack it.
        """
        if are_whole:
            vocabulary.check_stop_word(rules, self.texts.corpus(rules).words)
        bills = self.bills
        used, first, text = np.unique(self.text_of, return_index=True, return_inverse=True)
        corpus = self.texts.corpus(rules).take(used)
        terms, count = vocabulary.learn(job, corpus, rules, bills[first], narrow)
        # Two bills can share a text, and holding one out must not take the other's votes along.
        _, first, row = np.unique(text * len(self) + bills, return_index=True, return_inverse=True)
        counts = count() if len(first) == len(used) else count()[text[first]]
        return Counted(terms["term"].combine_chunks(), counts, row)

    def counts(self, terms: pa.Array, rules: vocabulary.Rules) -> sparse.csr_array:
        """Cases by `terms`."""
        used, row = np.unique(self.text_of, return_inverse=True)
        return vocabulary.count(self.texts.corpus(rules).take(used), terms, rules)[row]


def read_cases(job: Job, rollcall_ids: pa.ChunkedArray) -> Cases:
    """These roll calls, in this order. One with no wording has its bill's title as its text."""
    job.register("legisdb_cases", numbered(pa.table({"rollcall_id": rollcall_ids})))
    facts = job.table("cases:facts", **scope.shared_by(job.table("cases:places")))
    if facts["rollcall_id"].null_count:
        unknown = rollcall_ids.filter(facts["rollcall_id"].is_null()).to_pylist()
        raise InputError(
            f"{len(unknown)} of the roll calls, such as {unknown[0]!r}, are not in the table "
            "rollcalls. Import them first; they need no votes."
        )
    doc_ids = facts["doc_id"].drop_null().unique().sort()
    source, rows = documents.stored(job, doc_ids)
    doc_ids = doc_ids.filter(rows >= 0)
    texts = Texts(source, rows[rows >= 0], documents.token_cache(job))
    worded = np.flatnonzero(~texts.is_blank())
    text_of = places(facts["doc_id"], doc_ids.take(worded)).astype(np.int64)
    bare = text_of < 0
    titles = facts["title"].filter(bare).fill_null("").combine_chunks().dictionary_encode()
    text_of[bare] = len(worded) + titles.indices.to_numpy()
    return Cases(facts, Texts.joined([texts.take(worded), Texts(titles.dictionary)]), text_of)


def draft_cases(job: Job, model: StoredModel, draft: Mapping[str, Any]) -> Cases:
    """A draft, or each bill that it names, as a case for each chamber that could vote on it."""
    bills = _bills_named(job, model, draft)
    chambers = _chambers(job, model, draft, bills[0].get("session"))
    if draft.get("bill") and not draft["text"]:
        refuse_withheld(job, [bill["doc_id"] for bill in bills])
    # What is given replaces what a bill has. An amendment takes nothing from the bill.
    given = {name: value for name, value in draft.items() if value is not None}
    given |= {"sponsors": [draft["sponsor"]]} if draft.get("sponsor") else {}
    drafts = [(bill if draft.get("bill") else {}) | given for bill in bills]
    within = scope.shared_by(chambers) | {"date": draft["date"]}
    dated = chambers.append_column("date", pa.array([draft["date"]] * len(chambers), pa.date32()))
    chambers = dated.append_column("majority", pa.array(majorities(job, dated), pa.string()))
    rows = [
        chamber
        | {name: own.get(name) or None for name in _WORDED}
        | {"bill_id": bill.get("bill_id"), "bill": bill.get("bill_id"), "backers": backers}
        | {"introduced": bill.get("introduced"), "is_passage": not draft.get("amends")}
        for bill, own, backers in zip(bills, drafts, _backers(job, within, drafts), strict=True)
        for chamber in chambers.to_pylist()
    ]
    job.register("legisdb_cases", pa.Table.from_pylist(rows, _DRAFTS))
    facts = job.table("cases:draft")
    if facts["required_share"].null_count:
        raise InputError(
            "requires must be a fraction such as 2/3 or 1/2 of seats, or a count such as 56, "
            f"not {draft['requires']!r}."
        )
    texts = [
        own["text"] if (own.get("text") or "").strip() else own.get("title") or "" for own in drafts
    ]
    text_of = np.repeat(np.arange(len(drafts)), len(chambers))
    return Cases(facts, Texts(pa.array(texts)), text_of, bool(draft.get("scheduled")))


def _bills_named(job: Job, model: StoredModel, draft: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Rows of `cases:bills` for the bills that the draft is, or amends; or else one empty row."""
    if draft.get("bill") and draft.get("amends"):
        raise InputError("A draft is a bill in the file or amends one. Give bill or amends.")
    option = "bill" if draft.get("bill") else "amends"
    if not draft.get(option):
        return [{}]
    ids = draft.get("bill") or [draft["amends"]]
    found = job.table("cases:bills", ids=ids, date=draft["date"]).to_pylist()
    if unknown := set(ids) - {bill["bill_id"] for bill in found}:
        raise InputError(f"{option}: there is no bill {min(unknown)!r}. Give a bill_id from bills.")
    ours = model.row["legislature"]
    for bill in found:
        if ours and bill["legislature"] not in (None, ours):
            raise InputError(f"{option}: {bill['bill_id']!r} is not of the model's {ours!r}.")
    if len({bill["session"] for bill in found}) > 1:
        raise InputError("bill: these are of several sessions. Give one session's at a time.")
    return found


def _chambers(
    job: Job, model: StoredModel, draft: Mapping[str, Any], session: str | None
) -> pa.Table:
    """The legislature, session and chambers in which a draft is put to a vote."""
    chambers = job.table(
        "cases:chambers",
        legislature=model.row["legislature"],
        session=session or model.row["session"] or scope.resolve(job, model.options)["session"],
        fitted_chamber=model.row["chamber"],
        date=draft["date"],
    )
    if not (chamber := draft["chamber"]):
        return chambers
    named = chambers.filter(pc.equal(pc.utf8_lower(chambers["chamber"]), chamber.strip().lower()))
    if not len(named):
        known = ", ".join(chambers["chamber"].drop_null().to_pylist())
        raise InputError(f"{model.name!r} knows no chamber {chamber!r}. It has: {known}.")
    return named


def _backers(
    job: Job, within: Mapping[str, Any], drafts: list[dict[str, Any]]
) -> list[list[tuple[str, str | None, bool]]]:
    """Each draft's sponsors and cosponsors."""
    named = [
        (row, option, who)
        for row, draft in enumerate(drafts)
        for option, key in (("cosponsors", "cosponsors"), ("sponsor", "sponsors"))
        for who in draft.get(key) or ()
    ]
    found = seats.members_named(job, within, [entry[1:] for entry in named]) if named else []
    backers: list[dict[str, Any]] = [{} for _ in drafts]
    for (row, option, _), (member, party) in zip(named, found, strict=True):
        backers[row][member] = member, party, option == "sponsor"
    return [sorted(own.values()) for own in backers]


def refuse_withheld(job: Job, doc_ids: list[str]) -> None:
    if job.rows("export:withheld", doc_ids=doc_ids):
        raise InputError(
            "This file was exported without texts, which these forecasts need. Export it again "
            "with --with-texts, or give the wording to predict_text."
        )
