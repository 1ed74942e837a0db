"""Compares each bill's title with those of earlier bills, through an index of their terms.

Bills are numbered in the order of introduction. The cosine of two titles is summed over the terms
that they share, so a bill meets only those that have one of its terms: the latest `_MOST_USERS`
of each, so that time is linear in the bills.
"""

from legisdb.kernels import Array, bare, inline
from legisdb.kernels.sparse import Rows, u32, u64

_ALIKE = 0.15  # the least cosine that counts
_MOST_USERS = 1000  # no term that Congress's titles are compared by has more in four years
# The columns of `found`. The first three are the greatest cosine with a bill that had reached each
# outcome; then the greatest with any bill, and with a companion; then sums of squared cosines.
PASSED, ANY, COMPANION, WEIGHT, WEIGHT_PASSED = 1, 3, 4, 5, 6


@inline
def _first_from(values: Array, low: int, high: int, least: int) -> int:
    """The first place from `low` to `high` at which the sorted `values` reach `least`."""
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if values[middle] < least else (low, middle)
    return low


@bare
def compare_titles(
    start: int,
    stop: int,
    asked: tuple[Array, Array, Array],
    titles: Rows,
    by_term: Rows,
    reached: Array,
    labels: tuple[Array, Array, Array],
    scratch: tuple[Array, Array],
    found: Array,
    precedent: Array,
) -> None:
    """Fill these rows of `found`, and of `precedent`: the likest bill that had passed.

    `asked` has each row's bill, and the range of bills to compare it with. `by_term` is the
    transpose of `titles`. `reached` is bills by (introduction, the three outcomes), in days.
    `labels` are each bill's era, session and chamber. `scratch` is zeros, one more than the bills.
    """
    bills, firsts, stops = asked
    title_ends, terms, weights = titles
    term_ends, users, uses = by_term
    era, session, chamber = labels
    cosines, met = scratch
    for row in range(start, stop):
        bill, n_met = bills[row], 0
        for own in range(title_ends[bill], title_ends[bill + 1]):
            term, weight = terms[own], weights[own]
            high = _first_from(users, term_ends[term], term_ends[term + 1], stops[row])
            low = _first_from(users, max(term_ends[term], high - _MOST_USERS), high, firsts[row])
            for at in range(u64(low), u64(high)):
                other = u32(users[at])
                met[u64(n_met)] = other
                n_met += cosines[other] == 0
                cosines[other] += weight * uses[at]
        for k in range(n_met):
            other = u32(met[k])
            cosine, cosines[other] = 1.0 * cosines[other], 0
            if cosine <= _ALIKE or other == bill or era[other] != era[bill]:
                continue
            if reached[other, 1 + PASSED] < reached[bill, 0]:
                found[row, WEIGHT_PASSED] += cosine * cosine
                best = found[row, PASSED]
                if cosine > best or (cosine == best and other > precedent[row]):
                    precedent[row] = other
            for outcome in range(3):
                if reached[other, 1 + outcome] < reached[bill, 0]:
                    found[row, outcome] = max(found[row, outcome], cosine)
            if session[other] == session[bill] and chamber[other] != chamber[bill]:
                found[row, COMPANION] = max(found[row, COMPANION], cosine)
            found[row, ANY] = max(found[row, ANY], cosine)
            found[row, WEIGHT] += cosine * cosine
