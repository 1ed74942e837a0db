"""Wordings as counts of terms, and as the features that regressions see."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pyarrow as pa
from scipy import sparse

from legisdb.data.text.corpus import blocks
from legisdb.kernels import Array
from legisdb.kernels.weighting import tf_idf
from legisdb.numeric import matrices
from legisdb.parallel import threads

_CELLS_AT_ONCE = 1 << 18
PRESET = "predict"
WORDLESS = "no known term in the text: the forecast does not use it"


@dataclass
class Counted:
    """Counts, with a row for each distinct text of each bill. Case i's wording is `row[i]`."""

    terms: pa.Array
    counts: sparse.csr_array
    row: Array

    @cached_property
    def uses(self) -> Array:
        """The number of cases with each row's wording."""
        return np.bincount(self.row).astype(np.float64)

    @cached_property
    def idf(self) -> Array:
        """Each term's inverse frequency among the cases."""
        return _idf(matrices.column_uses(self.counts, self.uses), len(self.row))

    def into_features(self, weighting: str) -> tuple[sparse.csc_array, Array]:
        """Returns (the values of `weigh`, stored by term; idf), and gives up the counts for room.

        Only this may read narrow counts.
        """
        features = self.counts.tocsc()
        del self.counts
        features.data = features.data.astype(np.float32)
        features.sum_duplicates()
        ends, rows, values = features.indptr, features.indices, features.data
        idf, uses = np.empty(len(self.terms)), self.uses

        def weigh_terms(first: int, stop: int) -> Array:
            cells, own_ends = slice(ends[first], ends[stop]), ends[first : stop + 1] - ends[first]
            texts, own = rows[cells].astype(np.intp), values[cells]
            running = np.append(0, np.cumsum(uses[texts]))
            idf[first:stop] = _idf(np.diff(running[own_ends]), len(self.row))
            if weighting == "tfidf":
                own[:] = (1 + np.log(own)) * idf[first:stop].repeat(np.diff(own_ends))
            return np.bincount(texts, own * own, len(uses))

        def scale(cells: slice) -> None:
            values[cells] /= lengths.take(rows[cells])

        tasks = (partial(weigh_terms, *terms) for terms in blocks(ends, _CELLS_AT_ONCE))
        lengths = np.sqrt(sum(threads.pipeline(tasks)), dtype=np.float32)
        if weighting == "tfidf":
            threads.each(scale, matrices.slices(len(values), _CELLS_AT_ONCE))
        return features, idf

    def sums(self, values: Array) -> Array:
        """For each row, the sum of its cases' rows of `values`."""
        return np.column_stack([np.bincount(self.row, column) for column in values.T])

    def means(self, values: Array) -> Array:
        return self.sums(values) / self.uses[:, None]

    def shared(self, values: Array) -> Array:
        """For each row, the value that all its cases have."""
        return values[np.unique(self.row, return_index=True)[1]]


def _idf(uses: Array, n_cases: int) -> Array:
    return 1 + np.log((1 + n_cases) / (1 + uses))


def weigh(counts: sparse.csr_array, idf: Array, weighting: str) -> sparse.csr_array:
    """Raw counts, or (1 + log count) * idf with each row scaled to length 1; single precision."""
    values = np.empty(counts.nnz, np.float32)
    if weighting == "tfidf":
        threads.in_ranges(tf_idf, counts.shape[0], matrices.arrays(counts), idf.copy(), values)
    else:
        values[:] = counts.data
    return sparse.csr_array((values, counts.indices, counts.indptr), counts.shape)


def wordless(counts: sparse.csr_array) -> dict[int, str]:
    """A note for each case in which the model knows no term."""
    return dict.fromkeys(np.flatnonzero(np.diff(counts.indptr) == 0).tolist(), WORDLESS)
