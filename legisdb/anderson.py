"""Anderson's extrapolation of a fixed-point iteration from its last few steps."""

from collections.abc import Sequence

import numpy as np

from legisdb.kernels import Array


def leap(images: Sequence[Array], residuals: Sequence[Array]) -> Array:
    """The move from the last image to the blend of images whose residuals most nearly cancel."""
    stacked, differ = np.array(residuals), np.diff(np.eye(len(residuals)), axis=0)
    products = differ @ (stacked @ stacked.T)
    gram = products @ differ.T
    gram[np.diag_indices_from(gram)] = abs(gram.diagonal()) * (1 + 1e-6) + 1e-30
    return -(np.linalg.solve(gram, products[:, -1]) @ differ) @ np.array(images)
