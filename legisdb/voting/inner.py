"""Folds within the training bills, for choosing what the training fit alone cannot."""

import numpy as np

from legisdb.kernels import Array


def inner_folds(bills: Array, n_folds: int, seed: int) -> Array:
    """A fold, from 0, for each roll call. `bills` numbers their bills, and each stays whole."""
    return np.random.default_rng(seed).permutation(bills.max() + 1)[bills] % n_folds
