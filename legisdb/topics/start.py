"""Starting points and topics. The bound has many modes, and the start decides which is found."""

import numpy as np
import pyarrow.compute as pc
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial import distance

from legisdb.ideal.record import Record
from legisdb.kernels import Array
from legisdb.voting.positions import aligned_start
from legisdb.voting.ridge import gram

_SAMPLE = 1500  # texts; clustering takes time in the square of their number
_VOTE_WEIGHT = 0.15  # one unit of log odds, against texts whose vectors have length 1


def chamber_start(record: Record, dims: int) -> Array:
    """Ideal points, found for each chamber apart and then turned to agree.

    A member who changed chamber joins the two, but too weakly to say which way each faces.
    """
    votes, n = record.votes, len(record.members)
    chamber = pc.rank(record.rollcalls["chamber"], tiebreaker="dense").to_numpy().astype(np.int64)
    seat = np.repeat(chamber, np.diff(votes.indptr)) * n + votes.indices
    cast = np.bincount(seat)
    held = np.flatnonzero(cast)
    cells = votes.data, (np.cumsum(cast > 0) - 1).astype(votes.indices.dtype)[seat], votes.indptr
    apart = sparse.csr_array(cells, (votes.shape[0], len(held)))
    points = aligned_start(Record(record.rollcalls, record.members.take(held % n), apart), dims)
    weights = sparse.csr_array((cast[held], (held % n, np.arange(len(held)))), (n, len(held)))
    return weights @ points / weights.sum(axis=1)[:, None]


def random_topics(counts: sparse.csr_array, size: int, rng: np.random.Generator) -> Array:
    """Tokens (terms, topics): each topic is the whole corpus, with a tenth of noise."""
    noise = 1 + np.float32(0.35) * (rng.random((counts.shape[1], size), np.float32) - 0.5)
    return noise * (counts.sum(axis=0)[:, None] / size).astype(np.float32)


def clustered_topics(
    counts: sparse.csr_array, size: int, rng: np.random.Generator, responses: Array | None
) -> Array:
    """Half that, and half the words of one of Ward's clusters of the texts.

    With `responses`, texts are close only if their votes were alike too.
    """
    background = random_topics(counts, size, rng)
    texts = np.flatnonzero(np.diff(counts.indptr))
    texts = np.sort(rng.permutation(texts)[: max(_SAMPLE, 2 * size)])
    if len(texts) < 2:
        return background
    sample = counts[texts]
    products = gram(sample)
    lengths = np.sqrt(products.diagonal())
    products = products / lengths / lengths[:, None]
    if responses is not None:
        products = products + _VOTE_WEIGHT**2 * responses[texts] @ responses[texts].T
    squares = products.diagonal()[:, None] + products.diagonal() - 2 * products
    apart = np.sqrt(np.maximum(distance.squareform(squares, checks=False), 0))
    cluster = hierarchy.fcluster(hierarchy.ward(apart), size, "maxclust") - 1
    members = sparse.csr_array((np.ones(len(texts)), (cluster, texts)), (size, counts.shape[0]))
    own = (members @ counts).T.toarray()
    own *= counts.sum() / size / np.maximum(own.sum(axis=0), 1e-9)
    return np.ascontiguousarray((own + background) / 2, np.float32)
