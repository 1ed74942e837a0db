"""Counts phrases on integer tokens.

Phrases are the nodes of a trie, numbered by length. A word is its own node, and a longer phrase
is keyed by `parent << 32 | last word`. `nodes[i]` is the longest known phrase that starts at
token i, or negative at a break.
"""

import numpy as np

from legisdb.kernels import Array, bare, inline

_EMPTY = -1
_STRETCH = 2048  # tokens
_LARGE = 1 << 22  # slots, from which a table's memory matters more than the time to grow it
_CLAIMED = -2  # a token that a longer term has taken


@inline
def first_slot(key: int, mask: int) -> int:
    """Where a search for `key` starts, in a hash table of `mask + 1` slots, a power of two."""
    return (((key ^ (key >> 29)) * 0x2545F4914F6CDD1D) >> 32) & mask


@inline
def _slot(keys: Array, key: int) -> int:
    """Where `key` is, or belongs, in the open-addressed table `keys`."""
    mask = len(keys) - 1
    slot = first_slot(key, mask)
    while keys[slot] != key and keys[slot] != _EMPTY:
        slot = (slot + 1) & mask
    return slot


def index_keys(keys: Array, size: int) -> tuple[Array, Array]:
    """A table of `size` slots that gives each key's position in `keys`."""
    table = np.full(size, _EMPTY, np.int64)
    positions = np.zeros(size, np.int32)
    _index_keys(keys, table, positions)
    return table, positions


@bare
def _index_keys(keys: Array, table: Array, positions: Array) -> None:
    for position, key in enumerate(keys):
        if key != _EMPTY:
            slot = _slot(table, key)
            table[slot] = key
            positions[slot] = position


def count_words(tokens: Array, starts: Array, groups: Array, n_words: int) -> Array:
    """For each word: occurrences, and groups that use it. A group's texts must be adjacent."""
    seen = np.zeros((n_words, 3), np.int32)
    _count_words(tokens, starts, groups, seen)
    return seen


@bare
def _count_words(tokens: Array, starts: Array, groups: Array, seen: Array) -> None:
    for doc, group in enumerate(groups):
        for word in tokens[starts[doc] : starts[doc + 1]]:
            if word >= 0:
                _note(seen, word, group)


@inline
def _note(seen: Array, row: int, group: int) -> None:
    """The columns of `seen` are occurrences, groups, and one more than the last group met."""
    seen[row, 0] += 1
    seen[row, 1] += seen[row, 2] != group + 1
    seen[row, 2] = group + 1


@bare
def _count_until_full(
    at: int,
    first_doc: int,
    room: int,
    part: tuple[int, int],
    tokens: Array,
    starts: Array,
    groups: Array,
    nodes: Array,
    frequent: Array,
    level: tuple[int, int],
    keys: Array,
    seen: Array,
    places: Array,
    wanted: Array,
) -> int:
    """Count from token `at`. Returns the token at which `room` for keys ran out, or else -1."""
    length, first = level
    for doc in range(first_doc, len(groups)):
        end = starts[doc + 1] - 1
        for begin in range(max(at, starts[doc]), end, _STRETCH):
            # Which places qualify is unpredictable, so they are listed without a branch.
            n = 0
            for i in range(begin, min(begin + _STRETCH, end)):
                node, following = nodes[np.uint64(i)], nodes[np.uint64(i + 1)]
                places[np.uint64(n)] = i
                n += (node >= first) & (following >= first) & (node & part[1] == part[0])
            listed, n = n, 0
            for place in places[:listed]:
                word = tokens[np.uint64(place + length - 1)]
                places[n], wanted[n] = place, np.int64(nodes[np.uint64(place)]) << 32 | word
                n += (length > 2) | (frequent[np.uint32(tokens[place])] & frequent[np.uint32(word)])
            for k in range(n):
                place, key = places[k], wanted[k]
                slot = _slot(keys, key)
                if keys[slot] == _EMPTY:
                    if not room:
                        return place
                    keys[slot] = key
                    room -= 1
                    seen[slot, 3] = nodes[place + 1]
                _note(seen, slot, groups[doc])
    return -1


def count_phrases(
    tokens: Array,
    starts: Array,
    groups: Array,
    nodes: Array,
    frequent: Array,
    level: tuple[int, int],
    floor: tuple[int, int],
    part: tuple[int, int],
) -> tuple[Array, Array]:
    """Phrases one word longer than the longest known, that reach `floor` (occurrences, groups).

    `level` is their length and the first node of the length below. A phrase can reach the floor
    only if both its shorter parts did, so no other is counted; `frequent` masks the words that did.
    `part` is (value, mask): only parents with `node & mask == value` are extended, so that threads
    can split the work.

    Returns keys and, for each: occurrences, groups, a scratch value, the node less its first word.
    """
    keys = np.full(1 << 16, _EMPTY, np.int64)
    seen = np.zeros((len(keys), 4), np.int32)
    texts, scratch, at = (tokens, starts, groups, nodes), np.empty((2, _STRETCH), np.int64), 0
    while True:
        doc = max(int(np.searchsorted(starts, at, "right")) - 1, 0)
        room = len(keys) // 2 - int(np.count_nonzero(keys != _EMPTY))
        at = _count_until_full(at, doc, room, part, *texts, frequent, level, keys, seen, *scratch)
        if at < 0:
            break
        keys, positions = index_keys(keys, len(keys) * (4 if len(keys) < _LARGE else 2))
        used = np.flatnonzero(keys != _EMPTY)
        old, seen = seen, np.zeros((len(keys), 4), np.int32)
        seen[used] = old.take(positions[used], axis=0)
    kept = np.flatnonzero((seen[:, 0] >= max(floor[0], 1)) & (seen[:, 1] >= floor[1]))
    return keys[kept], seen.take(kept, axis=0)


def advance(
    start: int,
    stop: int,
    tokens: Array,
    nodes: Array,
    level: tuple[int, int],
    table: Array,
    positions: Array,
    first_new: int,
) -> None:
    """Lengthen `nodes` by one word wherever `table` (from `index_keys`) has the longer phrase."""
    stop, scratch = min(stop, len(tokens) - level[0] + 1), np.empty((2, _STRETCH), np.int64)
    _advance(start, stop, tokens, nodes, level, (table, positions), first_new, *scratch)


@bare
def _advance(
    start: int,
    stop: int,
    tokens: Array,
    nodes: Array,
    level: tuple[int, int],
    index: tuple[Array, Array],
    first_new: int,
    places: Array,
    wanted: Array,
) -> None:
    length, first = level
    table, positions = index
    for begin in range(start, stop, _STRETCH):
        n = 0
        for i in range(begin, min(begin + _STRETCH, stop)):
            node, word = nodes[np.uint64(i)], tokens[np.uint64(i + length - 1)]
            places[np.uint64(n)], wanted[np.uint64(n)] = i, np.int64(node) << 32 | word
            n += (node >= first) & (word >= 0)
        for k in range(n):
            slot = _slot(table, wanted[k])
            if table[slot] != _EMPTY:
                nodes[places[k]] = first_new + positions[slot]


def tally(
    starts: Array,
    nodes: Array,
    term_at: Array,
    firsts: Array,
    n_terms: int,
    longest: bool,
    shortest: int,
    most: int,
) -> tuple[Array, Array, Array]:
    """Each text's count of each term, as the row sizes, columns and values of a sparse matrix.

    `term_at[n - 1, node]` is the term made of the node's first n words, or -1; `firsts[n - 1]` is
    the first node of n words. With `longest`, terms claim tokens from the longest term down, left
    to right, and a token belongs to one term. Terms under `shortest` words are left out.
    A count over `most` takes several cells.
    """
    sizes = np.zeros(len(starts) - 1, np.int64)
    columns = np.empty((starts[-1] - starts[0]) * (1 if longest else len(term_at)), np.int32)
    values = np.empty_like(columns)
    own, counts = nodes[starts[0] : starts[-1]].copy(), np.zeros(n_terms, np.int32)
    out = sizes, columns, values
    n = _tally(starts - starts[0], own, term_at, firsts, longest, shortest, most, counts, out)
    return sizes, columns[:n], values[:n]


@bare
def _tally(
    starts: Array,
    nodes: Array,
    term_at: Array,
    firsts: Array,
    longest: bool,
    shortest: int,
    most: int,
    counts: Array,
    out: tuple[Array, Array, Array],
) -> int:
    sizes, columns, values = out
    n = 0
    for doc in range(len(sizes)):
        text = nodes[starts[doc] : starts[doc + 1]]
        begin = n
        for extra in range(len(term_at) - 1, shortest - 2, -1):
            terms, first = term_at[extra], firsts[extra]
            for i in range(len(text)):
                if text[i] < first or terms[text[i]] < 0:
                    continue
                term = terms[text[i]]
                if longest:
                    # Earlier claims are at least as long, so one that overlaps covers an end.
                    if text[i + extra] == _CLAIMED:
                        continue
                    for k in range(i, i + extra + 1):
                        text[k] = _CLAIMED
                if not counts[term]:
                    columns[n] = term
                    n += 1
                counts[term] += 1
        for k in range(begin, n):
            count, counts[columns[k]] = counts[columns[k]], 0
            while count > most:
                columns[n], values[n] = columns[k], most
                n, count = n + 1, count - most
            values[k] = count
        sizes[doc] = n - begin
    return n
