"""What a method that READS_PROPOSALS knows besides: amendments, other bills, earlier votes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from legisdb.data import scope
from legisdb.data.text import documents
from legisdb.data.text.texts import Texts
from legisdb.models.votes.cases import Cases
from legisdb.numeric.arrays import numbered
from legisdb.numeric.matrices import slices
from legisdb.storage.job import Job

_OPENING_OF_A_BILL = 6000  # characters; more says no more of whose bill it is
# DuckDB needs 500 bytes for each earlier vote that it lists, and scans the votes for each part.
_CASES_AT_ONCE, _MOST_PARTS = 8192, 32


def with_proposals(job: Job, cases: Cases, earlier_votes: bool) -> Cases:
    """With the columns of `proposals:facts`, and an amendment's words in place of its bill's."""
    parts = []
    for some in slices(max(len(cases), 1), max(_CASES_AT_ONCE, len(cases) // _MOST_PARTS)):
        job.register("legisdb_cases", numbered(cases.facts[some]))
        parts.append(job.table("proposals:facts", earlier_votes=earlier_votes))
    facts = pa.concat_tables(parts)
    reworded = facts["wording"].is_valid().to_numpy()
    text_of = np.where(reworded, len(cases.texts) + np.cumsum(reworded) - 1, cases.text_of)
    texts = Texts.joined([cases.texts, Texts(facts["wording"].drop_null())])
    return replace(cases, facts=facts.drop_columns("wording"), texts=texts, text_of=text_of)


def with_introduced(job: Job, cases: Cases) -> tuple[Cases, Cases]:
    """Returns (`cases`, their sessions' bills that have a sponsor), which share one `Texts`."""
    facts = job.table(
        "proposals:introduced",
        legislature=scope.shared_by(cases.facts)["legislature"],
        sessions=cases.facts["session"].unique().drop_null().to_pylist() or None,
    )
    source, rows = documents.stored(job, facts["doc_id"].combine_chunks())
    openings = pc.utf8_slice_codeunits(source, 0, _OPENING_OF_A_BILL)
    wordings = pc.coalesce(openings.take(pa.array(rows, mask=rows < 0)), facts["title"])
    texts = Texts.joined([cases.texts, Texts(wordings)])
    bills = Cases(facts.drop_columns("doc_id"), texts, len(cases.texts) + np.arange(len(facts)))
    return replace(cases, texts=texts), bills


def still_unvoted(bills: Cases, cases: Cases, barred: Sequence[str], dated_only: bool) -> Cases:
    """Those with no passage vote in `cases`, and their backers by the day of its last vote."""
    voted = cases.facts["bill"].filter(pc.invert(cases.facts["is_motion"])).to_pylist()
    lists = bills.facts["backers"].combine_chunks()
    signatures = lists.flatten()
    in_time = pc.less_equal(signatures.field("joined"), pc.max(cases.facts["date"]))
    in_time = in_time.fill_null(not dated_only)
    sizes = np.bincount(pc.list_parent_indices(lists).filter(in_time), minlength=len(bills))
    backers = pa.ListArray.from_arrays(np.append(0, np.cumsum(sizes)), signatures.filter(in_time))
    facts = bills.facts.drop_columns("backers").append_column("backers", backers)
    excluded = pc.is_in(facts["bill"], pa.array([*voted, *barred], facts["bill"].type))
    return replace(bills, facts=facts).take((sizes > 0) & ~excluded.to_numpy())
