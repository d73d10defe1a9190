"""The statistics that the fairness tests need."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

# Beyond this many draws the exact sum is slow, and the normal curve is as good.
EXACT_DRAWS = 2000
# The transform's rounding hides anything smaller.
SMALLEST_EXACT_P = 1e-12


def chi_square_p(statistic: float, freedom: float) -> float:
    """Returns the chance of a statistic this large or larger.

    >>> round(chi_square_p(18.307, 10), 4)
    0.05
    """
    shape, x = freedom / 2, statistic / 2
    if x <= 0:
        return 1.0
    scale = math.exp(shape * math.log(x) - x - math.lgamma(shape))
    if x < shape + 1:
        term = total = 1 / shape
        while term > total * 1e-16:
            shape += 1
            term *= x / shape
            total += term
        return max(0.0, 1 - scale * total)
    # This sums the upper incomplete gamma function's continued fraction from its tail.
    tail = 0.0
    for n in range(200 + int(10 * math.sqrt(shape)), 0, -1):
        tail = n * (shape - n) / (x - shape + 2 * n + 1 + tail)
    return scale / (x - shape + 1 + tail)


def holm(p_values: Sequence[float]) -> list[float]:
    """Corrects each p-value for the number of tests. It holds however the tests are related.

    >>> holm([0.01, 0.04, 0.03])
    [0.03, 0.06, 0.06]
    """
    corrected, highest = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        corrected[index] = highest = max(
            highest, min(1.0, p_values[index] * (len(p_values) - rank))
        )
    return corrected


def sum_p(weights: tuple[int, ...], draws: int, total: int) -> float:
    """Returns the chance that weighted draws of 0, 1, 2 … sum this far out, on either side."""
    if draws > EXACT_DRAWS:
        return math.erfc(abs(sum_z(weights, draws, total)) / math.sqrt(2))
    chances = _sum_chances(weights, draws)
    tail = min(chances[: total + 1].sum(), chances[total:].sum())
    return min(1.0, max(2 * float(tail), SMALLEST_EXACT_P))


def sum_z(weights: tuple[int, ...], draws: int, total: int) -> float:
    """Returns how many standard deviations the sum is above what is expected."""
    mean = sum(value * weight for value, weight in enumerate(weights)) / sum(weights)
    variance = sum((value - mean) ** 2 * w for value, w in enumerate(weights)) / sum(weights)
    return (total - draws * mean) / math.sqrt(draws * variance)


@lru_cache(maxsize=64)
def _sum_chances(weights: tuple[int, ...], draws: int) -> NDArray[np.float64]:
    size = 1 << (draws * len(weights)).bit_length()
    return np.fft.irfft(np.fft.rfft(np.array(weights) / sum(weights), size) ** draws, size)
