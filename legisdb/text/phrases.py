"""Finds a corpus's frequent phrases, and counts given terms in it."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from legisdb import threads
from legisdb.kernels import Array, ngrams
from legisdb.text.corpus import Corpus, blocks

_BLOCK_TOKENS = 1 << 19
_SPACE = pa.scalar(" ", pa.large_string())


def _advance(tokens: Array, nodes: Array, level: tuple[int, int], keys: Array, first: int) -> None:
    table = ngrams.index_keys(keys, 4 << len(keys).bit_length())
    threads.in_ranges(ngrams.advance, len(tokens), tokens, nodes, level, *table, first, pieces=4)


def candidates(corpus: Corpus, groups: Array, max_n: int, floor: tuple[int, int]) -> pa.Table:
    """Every word, and every phrase of up to `max_n` that reaches `floor` (occurrences, groups).

    The columns are those that the macro `select_terms` reads. `groups` must be sorted.
    """
    tokens, starts, words = corpus.tokens, corpus.starts, corpus.words
    seen = ngrams.count_words(tokens, starts, groups, len(words))
    n_tokens, n_docs = seen[:, 0], seen[:, 1]
    # Each node's first word, last word, and what is left of it without the last or the first.
    first_word = last_word = head = tail = np.arange(len(words))
    terms, lengths = words, np.ones(len(words), np.int32)
    frequent = (n_tokens >= floor[0]) & (n_docs >= floor[1])
    node_of = np.append(np.where(frequent, head, -1), -1).astype(np.int32)
    nodes = node_of[tokens] if max_n > 1 else tokens
    parts = 1 << (max(threads.count(), len(tokens) >> 24) - 1).bit_length()
    first = 0
    for n in range(2, max_n + 1):
        level = (n, first)
        found = threads.each(
            lambda part, level=level: ngrams.count_phrases(  # type: ignore[misc]
                (part, parts - 1), tokens, starts, groups, nodes, level, floor
            ),
            range(parts),
        )
        keys, seen = (np.concatenate(column) for column in zip(*found, strict=True))
        first = len(terms)
        if n < max_n:
            _advance(tokens, nodes, level, keys, first)
        parent, word = keys >> 32, keys & 0xFFFFFFFF
        joined = pc.binary_join_element_wise(terms.take(parent), words.take(word), _SPACE)
        terms = pa.concat_arrays([terms, joined])
        lengths = np.append(lengths, np.full(len(keys), n, np.int32))
        n_tokens, n_docs = np.append(n_tokens, seen[:, 0]), np.append(n_docs, seen[:, 1])
        first_word, last_word = (
            np.append(first_word, first_word[parent]),
            np.append(last_word, word),
        )
        head, tail = np.append(head, parent), np.append(tail, seen[:, 3])
    columns = {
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
    return pa.table(columns).filter(n_tokens > 0)


class Matches:
    """Where given terms occur in a corpus."""

    def __init__(self, corpus: Corpus, terms: pa.Array) -> None:
        self._starts, self._n_terms = corpus.starts, len(terms)
        split = pc.ascii_split_whitespace(terms)
        words = pc.index_in(split.flatten(), corpus.words).fill_null(-1).to_numpy()
        begins, lengths = split.offsets.to_numpy()[:-1], split.value_lengths().to_numpy()
        node = words[begins].astype(np.int64)
        max_n = int(lengths.max(initial=1))
        self._nodes = corpus.tokens.copy() if max_n > 1 else corpus.tokens
        parents, firsts = [np.arange(len(corpus.words))], [0, len(corpus.words)]
        for n in range(2, max_n + 1):
            longer = np.flatnonzero((lengths >= n) & (node >= 0))
            word = words[begins[longer] + n - 1]
            node[longer[word < 0]] = -1
            longer, word = longer[word >= 0], word[word >= 0]
            keys, which = np.unique(node[longer] << 32 | word, return_inverse=True)
            _advance(corpus.tokens, self._nodes, (n, firsts[-2]), keys, firsts[-1])
            node[longer] = firsts[-1] + which
            parents.append(keys >> 32)
            firsts.append(firsts[-1] + len(keys))
        self._firsts = np.array(firsts)
        self._term_at = np.full((max_n, firsts[-1]), -1, np.int32)
        known = np.flatnonzero(node >= 0)
        self._term_at[lengths[known] - 1, node[known]] = known
        for n in range(1, max_n):
            self._term_at[:n, firsts[n] : firsts[n + 1]] = self._term_at[:n, parents[n]]

    def counts(self, longest: bool, among: Array | None = None) -> sparse.csr_array:
        """Texts by terms. `among` masks the terms that take part."""
        term_at = self._term_at
        if among is not None:
            term_at = np.where(np.append(among, False)[term_at], term_at, np.int32(-1))

        def tally(block: tuple[int, int]) -> tuple[Array, Array, Array]:
            starts = self._starts[block[0] : block[1] + 1]
            return ngrams.tally(starts, self._nodes, term_at, self._firsts, self._n_terms, longest)

        found = threads.each(tally, list(blocks(self._starts, _BLOCK_TOKENS)) or [(0, 0)])
        sizes, columns, values = (np.concatenate(part) for part in zip(*found, strict=True))
        ends = np.append(0, np.cumsum(sizes)).astype(np.int32)
        return sparse.csr_array((values, columns, ends), shape=(len(sizes), self._n_terms))
