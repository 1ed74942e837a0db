"""Penalised least squares through one number for each text, since terms far outnumber texts."""

from collections.abc import Callable

import numpy as np

from legisdb import threads
from legisdb.kernels import Array

# Multiplies columns of one number for each text by the texts' inner products.
Kernel = Callable[[Array], Array]

_MOST_STEPS = 1000


def solve(
    kernel: Kernel, weights: Array, penalty: float, slope: Array, tolerance: float
) -> tuple[Array, Array]:
    """The x for which `weights * kernel(x) + penalty * x = slope`, and `kernel(x)`.

    Conjugate gradients in the kernel's inner product, which is the same as on the terms' weights,
    so that even an early stop lowers the loss. The columns are separate problems that share passes.
    """
    x, fitted = np.zeros_like(slope), np.zeros_like(slope)
    residual = direction = slope
    move = image = kernel(slope)
    square = (residual * image).sum(axis=0)
    enough = tolerance**2 * square
    for _ in range(_MOST_STEPS):
        if not (moving := square > abs(enough)).any():
            break
        threads.check_interrupt()
        change = weights * move + penalty * direction
        size = moving * square / np.where(moving, (move * change).sum(axis=0), 1)
        x, fitted, residual = x + size * direction, fitted + size * move, residual - size * change
        image = kernel(residual)
        before, square = square, moving * (residual * image).sum(axis=0)
        memory = square / np.where(moving, before, 1)
        direction, move = residual + memory * direction, image + memory * move
    return x, fitted
