"""Finds a corpus's frequent phrases, and counts given terms in it."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from legisdb.data.text.corpus import Corpus, blocks
from legisdb.kernels import Array, ngrams
from legisdb.numeric import matrices
from legisdb.numeric.arrays import joined, lazy_zeros, places
from legisdb.parallel import threads

_BLOCK_TOKENS = 1 << 19
_SPACE = pa.scalar(" ", pa.large_string())


class Trie:
    """Phrases as numbered nodes, and the longest at each token; see `kernels.ngrams`.

    The newest phrases are matched only when asked for, so that counting the longest ones, a block
    of texts at a time, needs no second array as long as the corpus.
    """

    def __init__(self, corpus: Corpus) -> None:
        self.starts, self._tokens = corpus.starts, corpus.tokens
        self.parents = [np.arange(len(corpus.words))]
        self.firsts = [0, len(corpus.words)]
        self._nodes = corpus.tokens
        self._newest: tuple[Any, ...] = ()  # what `ngrams.advance` needs to match them

    @property
    def next_level(self) -> tuple[int, int]:
        """The length of the phrases to add next, and the first node of the length below."""
        return len(self.firsts), self.firsts[-2]

    def nodes(self) -> Array:
        """The node at every token."""
        if self._newest:
            if self._nodes is self._tokens:
                self._nodes = joined(np.array_split(self._tokens, 16))
            arguments = self._tokens, self._nodes, *self._newest
            threads.in_ranges(ngrams.advance, len(self._tokens), *arguments, pieces=4)
            self._newest = ()
        return self._nodes

    def nodes_in(self, span: slice) -> Array:
        """A copy of the nodes of some whole texts."""
        nodes = self._nodes[span].copy()
        if self._newest:
            ngrams.advance(0, len(nodes), self._tokens[span], nodes, *self._newest)
        return nodes

    def grow(self, keys: Array) -> int:
        """Add phrases one word longer than any yet. Returns the number of the first."""
        self.nodes()
        first = self.firsts[-1]
        table = ngrams.index_keys(keys, 4 << len(keys).bit_length())
        self._newest = self.next_level, *table, first
        self.parents.append(keys >> 32)
        self.firsts.append(first + len(keys))
        return first

    def grow_frequent(
        self, groups: Array, frequent: Array, floor: tuple[int, int]
    ) -> tuple[Array, Array]:
        """Add the next longer phrases that reach `floor`; returns as `ngrams.count_phrases`."""
        # More parts than threads only bound the tables' memory, at the price of more scans.
        parts = 1 << (max(threads.count(), len(self._tokens) >> 25) - 1).bit_length()
        texts = self._tokens, self.starts, groups, self.nodes()
        count = partial(ngrams.count_phrases, *texts, frequent, self.next_level, floor)
        found = threads.each(count, [(part, parts - 1) for part in range(parts)])
        keys, seen = (np.concatenate(column) for column in zip(*found, strict=True))
        self.grow(keys)
        return keys, seen


def shared(corpus: Corpus, groups: Array, n: int) -> tuple[Array, Array]:
    """Numbers the phrases of `n` words that two or more `groups` use. `groups` is sorted.

    Returns the one that begins at each token, or -1, and how many groups use each.
    """
    seen = ngrams.count_words(corpus.tokens, corpus.starts, groups, len(corpus.words))
    frequent, trie = seen[:, 1] > 1, Trie(corpus)
    for _ in range(n - 1):
        _, seen = trie.grow_frequent(groups, frequent, (2, 2))
    return np.maximum(trie.nodes() - trie.firsts[-2], -1), seen[:, 1]


def candidates(
    corpus: Corpus, groups: Array, max_n: int, floor: tuple[int, int]
) -> tuple[pa.Table, Trie]:
    """Every word, and every phrase of up to `max_n` that reaches `floor` (occurrences, groups).

    A row has its node, and the columns that the macro `select_terms` reads. `groups` is sorted.
    """
    tokens, starts, words = corpus.tokens, corpus.starts, corpus.words
    seen = ngrams.count_words(tokens, starts, groups, len(words))
    n_tokens, n_docs = seen[:, 0], seen[:, 1]
    # Each node's first word, last word, and what is left of it without the last or the first.
    first_word = last_word = head = tail = np.arange(len(words))
    terms, lengths = words, np.ones(len(words), np.int32)
    trie = Trie(corpus)
    frequent = (n_tokens >= floor[0]) & (n_docs >= floor[1])
    for n in range(2, max_n + 1):
        keys, seen = trie.grow_frequent(groups, frequent, floor)
        parent, word = keys >> 32, keys & 0xFFFFFFFF
        longer = pc.binary_join_element_wise(terms.take(parent), words.take(word), _SPACE)
        terms = pa.concat_arrays([terms, longer])
        lengths = np.append(lengths, np.full(len(keys), n, np.int32))
        n_tokens, n_docs = np.append(n_tokens, seen[:, 0]), np.append(n_docs, seen[:, 1])
        first_word = np.append(first_word, first_word[parent])
        last_word = np.append(last_word, word)
        head, tail = np.append(head, parent), np.append(tail, seen[:, 3])
    columns = {
        "node": np.arange(len(terms)),
        "term": terms,
        "n": lengths,
        "n_docs": n_docs,
        "n_tokens": n_tokens,
        "first_word": words.take(first_word),
        "last_word": words.take(last_word),
        "first_tokens": n_tokens[first_word],
        "last_tokens": n_tokens[last_word],
        "head_tokens": n_tokens[head],
        "tail_tokens": n_tokens[tail],
    }
    return pa.table(columns), trie


def find(corpus: Corpus, terms: pa.Array) -> Matches:
    """Where `terms`, which may come from any corpus, occur in this one."""
    split = pc.ascii_split_whitespace(terms)
    words = places(split.flatten(), corpus.words)
    begins, lengths = split.offsets.to_numpy()[:-1], split.value_lengths().to_numpy()
    node, max_n = words[begins].astype(np.int64), int(lengths.max(initial=1))
    trie = Trie(corpus)
    for n in range(2, max_n + 1):
        longer = np.flatnonzero((lengths >= n) & (node >= 0))
        word = words[begins[longer] + n - 1]
        node[longer[word < 0]] = -1
        longer, word = longer[word >= 0], word[word >= 0]
        keys, which = np.unique(node[longer] << 32 | word, return_inverse=True)
        node[longer] = trie.grow(keys) + which
    return Matches(trie, node)


def _paged(values: Array, dtype: type[np.generic]) -> Array:
    copy = lazy_zeros(len(values), dtype)
    copy[:] = values
    return copy


class Matches:
    """Where terms occur. `node` has each term's node in the trie, or -1."""

    def __init__(self, trie: Trie, node: Array) -> None:
        self._trie, self._n_terms = trie, len(node)
        self._firsts = firsts = np.array(trie.firsts)
        known = np.flatnonzero(node >= 0)
        self._term_at = np.full((len(trie.parents), firsts[-1]), -1, np.int32)
        self._term_at[np.searchsorted(firsts, node[known], "right") - 1, node[known]] = known
        for n in range(1, len(trie.parents)):
            self._term_at[:n, firsts[n] : firsts[n + 1]] = self._term_at[:n, trie.parents[n]]

    def counts(
        self, longest: bool, among: Array | None = None, shortest: int = 1, narrow: bool = False
    ) -> sparse.csr_array:
        """Texts by terms. Only terms in the mask `among`, of `shortest` words or more, count.

        If `narrow`, each value is a byte, and a greater count is the sum of several cells.
        """
        term_at, starts = self._term_at, self._trie.starts
        most = np.iinfo(np.uint8 if narrow else np.int32).max
        if longest:  # they are counted again for each length
            self._trie.nodes()
        if among is not None:
            term_at = np.where(np.append(among, False)[term_at], term_at, np.int32(-1))

        def tally(block: tuple[int, int]) -> tuple[Array, Array, Array]:
            texts = starts[block[0] : block[1] + 1]
            nodes = self._trie.nodes_in(slice(texts[0], texts[-1]))
            rules = term_at, self._firsts, self._n_terms, longest, shortest, most
            sizes, columns, values = ngrams.tally(texts - texts[0], nodes, *rules)
            if narrow:
                return sizes, _paged(columns, np.int32), _paged(values, np.uint8)
            return sizes, columns, values

        size = max(_BLOCK_TOKENS, starts[-1] // (256 if narrow else 32))
        spans = list(blocks(starts, size)) or [(0, 0)]
        found = [list(parts) for parts in zip(*threads.each(tally, spans), strict=True)]
        sizes, columns, values = map(joined, found)
        ends = matrices.narrow(np.append(0, np.cumsum(sizes)))
        return sparse.csr_array((values, columns, ends), shape=(len(sizes), self._n_terms))
