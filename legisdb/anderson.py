"""Anderson's extrapolation of a fixed-point iteration from its last few steps."""

from collections.abc import Sequence

import numpy as np

from legisdb.kernels import Array


def leap(images: Sequence[Array], residuals: Sequence[Array]) -> Array:
    """The move from the last image to the blend of images whose residuals most nearly cancel."""
    changes = np.diff(residuals, axis=0)
    gram = changes @ changes.T
    gram[np.diag_indices_from(gram)] = gram.diagonal() * (1 + 1e-6) + 1e-30
    return -np.linalg.solve(gram, changes @ residuals[-1]) @ np.diff(images, axis=0)
