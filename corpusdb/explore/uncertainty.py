"""Intervals for rates, ratios and shares, which allow for words that come in bursts.

The uses of a word in one document are not independent. So a corpus is taken as a sample of units (documents, or
authors), and the width of an interval comes from how much the units differ. `permutation.py` has the matching test.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse, special

CONFIDENCE = 0.95
SIGNIFICANCE = 0.05
# A group in which fewer units have the word borrows the rest from other groups, to judge how bursty the word is.
WANTED_UNITS = 40
_MOST_FREEDOM = 1000
_BATCH_CELLS = 1_000_000
Interval = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Counts:
    """How often each series (a word, or a sense) occurs in each sampling unit.

    hits:   (series, units).
    sizes:  each unit's tokens, or for shares its uses of the word.
    groups: each unit's group, numbered from 0. A unit that is in several groups has a column for each.
    """

    hits: sparse.csr_array
    sizes: np.ndarray
    groups: np.ndarray

    def batches(self) -> Iterator[Self]:
        """The series in runs that are small enough to work on. There is at least one."""
        cuts = np.searchsorted(self.hits.indptr, np.arange(_BATCH_CELLS, self.hits.nnz, _BATCH_CELLS)).tolist()
        for first, last in zip([0, *cuts], [*cuts, None], strict=True):
            yield replace(self, hits=self.hits[first:last])

    def joined(self, units: np.ndarray) -> "Counts":
        """The counts as one group, in which the columns that have the same value in `units` are added up."""
        _, columns = np.unique(units, return_inverse=True)
        joining = sparse.csr_array((np.ones(len(units), np.int32), (np.arange(len(units)), columns)))
        return Counts(self.hits @ joining, self.sizes @ joining, np.zeros(joining.shape[1], np.int64))

    def tally(self, groups: int = 0) -> "Tally":
        """Sum the counts in each group. There are at least `groups` of them."""
        sizes, count = self.sizes.astype(float), max(groups, self.groups.max(initial=-1) + 1)
        hits = self.hits.data.astype(float)
        cells = np.repeat(count * np.arange(self.hits.shape[0]), np.diff(self.hits.indptr))
        cells += self.groups[self.hits.indices]
        of_hits = (
            np.bincount(cells, terms, count * self.hits.shape[0]).reshape(-1, count)
            for terms in (hits, hits**2, hits * sizes[self.hits.indices], hits > 0)
        )
        of_sizes = (np.bincount(self.groups, (sizes > 0) * sizes**power, count)[None] for power in range(4))
        return Tally(*of_hits, *of_sizes)


@dataclass(frozen=True)
class Tally:
    """Sums over the units of each group, where a unit has h hits in t tokens. Each is (series or 1, groups)."""

    hits: np.ndarray
    squares: np.ndarray  # Σ h²
    products: np.ndarray  # Σ h t
    holders: np.ndarray  # the units that have a hit
    units: np.ndarray
    tokens: np.ndarray
    token_squares: np.ndarray
    token_cubes: np.ndarray

    def map(self, change: Callable[[np.ndarray], np.ndarray]) -> Self:
        """Apply one function to all the sums, as to join groups."""
        return type(self)(*map(change, vars(self).values()))

    def split(self, *parts: np.ndarray) -> Self:
        """Join the groups into parts, each given as a mask (series, groups)."""
        return self.map(lambda sums: np.column_stack([(sums * part).sum(axis=1) for part in parts]))

    @property
    def rates(self) -> np.ndarray:
        return divide(self.hits, self.tokens)

    @property
    def scatter(self) -> np.ndarray:
        """Σ (h - rate × t)²."""
        return self.squares - 2 * self.rates * self.products + self.rates**2 * self.token_squares

    @property
    def concentration(self) -> np.ndarray:
        """The sum of the units' squared shares of the tokens: 1 / n for n units of one size."""
        return divide(self.token_squares, self.tokens**2)


def rate_interval(tally: Tally, is_ordered: bool = False) -> Interval:
    """The bounds of each rate per token. `is_ordered` says that the groups are periods, in order.

    It is the score interval of a negative binomial count: a unit with the mean m has the variance m + φ m².
    """
    burstiness, usual_rate, freedom = _burstiness(tally, is_ordered)
    hits, squared = tally.hits, _quantile(freedom) ** 2
    excess = burstiness * tally.concentration
    low, high = _score_bounds(hits, squared, squared * excess)
    # For a very bursty word that model has no upper bound. So past any rate that the data suggest, the variance grows
    # only in proportion to the mean.
    most = np.maximum(2 * hits, usual_rate * tally.tokens)
    high = np.minimum(high, _score_bounds(hits, squared * (1 + excess * most), 0)[1])
    return divide(low, tally.tokens, np.nan), np.minimum(divide(high, tally.tokens, np.nan), 1)


def ratio_interval(tally: Tally) -> Interval:
    """The bounds of the first group's rate over the second's, from each one's interval (Donner and Zou 2012)."""
    (first, second), (lows, highs) = tally.rates.T, (bound.T for bound in rate_interval(tally))

    def lowest(top: np.ndarray, low: np.ndarray, bottom: np.ndarray, high: np.ndarray) -> np.ndarray:
        product, above, below = top * bottom, low * (2 * top - low), high * (2 * bottom - high)
        return divide(above, product + np.sqrt(np.maximum(product**2 - above * below, 0)))

    return lowest(first, lows[0], second, highs[1]), divide(1, lowest(second, lows[1], first, highs[0]), np.inf)


def share_interval(tally: Tally) -> Interval:
    """The bounds of each sense's share of a word's uses: Wilson's interval, for a beta-binomial count."""
    shares, tokens = tally.rates, tally.tokens
    freedom, excess, scale = _with_singles(_share_evidence, tally).sum(axis=2, keepdims=True)
    # How much more alike two uses are if they come from one unit. With nothing to go by, a unit counts as one use.
    likeness = np.where(scale > 1e-9, divide(excess, scale), divide(excess.sum(), scale.sum(), 1.0)).clip(0, 1)
    size = divide(tokens, 1 + likeness * (tokens * tally.concentration - 1))
    pull = divide(_quantile(np.where(freedom > 0, freedom, np.inf)) ** 2, size, np.nan)
    centre, reach = shares + pull / 2, np.sqrt(pull * shares * (1 - shares) + pull**2 / 4)
    return np.clip((centre - reach) / (1 + pull), 0, shares), np.clip((centre + reach) / (1 + pull), shares, 1)


def q_values(p_values: np.ndarray) -> np.ndarray:
    """Correct p-values for the number of tests (Benjamini and Hochberg 1995).

    scipy.stats has the same, but takes longer to import than `keywords` takes to run.
    """
    order, found = np.argsort(p_values)[::-1], np.empty(len(p_values))
    found[order] = np.minimum.accumulate(p_values[order] * len(order) / np.arange(len(order), 0, -1))
    return np.minimum(found, 1)


def divide(top: Any, bottom: Any, otherwise: float = 0.0) -> np.ndarray:
    """`top / bottom`, or `otherwise` where the bottom is not positive."""
    return np.divide(top, bottom, out=np.full(np.broadcast(top, bottom).shape, otherwise), where=bottom > 0)


def with_values(matrix: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    """A matrix with other values in the same cells."""
    return sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def _burstiness(tally: Tally, is_ordered: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Estimate how much more a rate varies between documents than chance allows (its overdispersion, φ).

    Returns three arrays, by series and group: φ, the mean rate in the documents used, and the degrees of freedom. A
    group with few documents borrows from its neighbours if the groups have an order, and otherwise from all the rest.
    """
    evidence = _with_singles(_evidence, tally)
    wanted = np.maximum(WANTED_UNITS - evidence[0], 0)
    if is_ordered:
        by_series = zip(evidence.swapaxes(0, 1), wanted, strict=True)
        evidence = np.stack([_with_neighbours(own, more) for own, more in by_series], axis=1)
    else:
        others = evidence.sum(axis=2, keepdims=True) - evidence
        evidence = evidence + others * np.minimum(divide(wanted, others[0], 1.0), wanted > 0)
    freedom, excess, scale, weight, hits, tokens = evidence
    rate = divide(hits, tokens)
    return divide(excess, np.maximum(scale, rate**2 * weight)).clip(0), rate, np.where(freedom > 0, freedom, np.inf)


def _with_singles(evidence_of: Callable[[Tally], np.ndarray], tally: Tally) -> np.ndarray:
    """Each group's evidence. A group of one unit shows no spread, so it is paired with the next such on each side."""
    evidence, singles = evidence_of(tally), np.flatnonzero((tally.units == 1).all(axis=0))
    pairs = evidence_of(tally.map(lambda sums: sums[:, singles[:-1]] + sums[:, singles[1:]]))
    evidence[:, :, singles[:-1]] += pairs / 2
    evidence[:, :, singles[1:]] += pairs / 2
    return evidence


def _share_evidence(tally: Tally) -> np.ndarray:
    """What each group says of how alike the uses in one unit are. `excess / scale` estimates their correlation."""
    hits, tokens = tally.hits, tally.tokens
    # The pairs of uses from different units of which only the first has the sense estimate share × (1 - share).
    variance = divide(hits * (tokens - hits) - tally.products + tally.squares, tokens**2 - tally.token_squares)
    if_independent = tokens * (1 - tally.concentration)
    excess, scale = tally.scatter - variance * if_independent, variance * (_pair_weight(tally) - if_independent)
    terms = tally.units - 1, excess, scale
    return np.stack([np.broadcast_to(term * (tally.units > 1), hits.shape) for term in terms])


def _evidence(tally: Tally) -> np.ndarray:
    """What each group says of φ, as terms that can be summed over groups. `excess / scale` estimates it."""
    has_spread = tally.units > 1
    excess = tally.scatter - tally.hits * (1 - tally.concentration)
    weight = _pair_weight(tally)
    squared_rate = divide(tally.hits**2 - tally.squares, tally.tokens**2 - tally.token_squares)
    freedom = np.minimum(tally.holders, tally.units - 1)
    terms = freedom, excess, squared_rate * weight, weight, tally.hits, tally.tokens
    return np.stack([np.broadcast_to(term * has_spread, tally.hits.shape) for term in terms])


def _pair_weight(tally: Tally) -> np.ndarray:
    """The scatter to expect if the variance of each unit is its squared size."""
    return tally.token_squares * (1 + tally.concentration) - 2 * divide(tally.token_cubes, tally.tokens)


def _with_neighbours(evidence: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Add to each period's evidence (terms, periods) that of the nearest `wanted` units that have the word."""
    totals = np.pad(evidence.cumsum(axis=1), [(0, 0), (1, 0)])
    edges = totals[0] + 1e-6 * np.arange(totals.shape[1])  # interpolation needs them to rise
    first, last = edges[:-1] - wanted / 2, edges[1:] + wanted / 2
    return np.array([np.interp(last, edges, total) - np.interp(first, edges, total) for total in totals])


def _score_bounds(hits: np.ndarray, linear: np.ndarray, quadratic: np.ndarray | float) -> Interval:
    """The two means m at which (hits - m)² = linear × m + quadratic × m²."""
    upper = hits + linear / 2 + np.sqrt(linear * hits + linear**2 / 4 + quadratic * hits**2)
    return hits**2 / upper, divide(upper, 1 - quadratic, np.inf)


def _quantile(freedom: np.ndarray | float) -> np.ndarray:
    """How many standard errors an interval reaches to each side: Student's t."""
    table = special.stdtrit([*range(1, _MOST_FREEDOM), np.inf], (1 + CONFIDENCE) / 2)
    return table[np.clip(freedom, 1, _MOST_FREEDOM).round().astype(int) - 1]
