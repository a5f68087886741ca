"""Test whether a word is commoner in one part of a text than chance would make it, if whole units were dealt out.

Thousands of words need p-values far smaller than shuffling could give. So they come from the saddlepoint
approximation, which stays close even for a word that is in few units, and for parts of very unequal size.
"""

import numpy as np
from scipy import sparse, special

from corpusdb.explore.uncertainty import Counts, Tally, divide, with_values

_NORMAL_UP_TO = 1.5  # standard deviations, within which the normal approximation will do
_ALIKE_LENGTHS = 1.2
_STEPS = 25


def excess_z(counts: Counts, tally: Tally, is_inside: np.ndarray) -> np.ndarray:
    """For each series, the evidence that its rate is higher inside some groups than outside, as a normal deviate.

    tally:     that of `counts`.
    is_inside: (series or 1, groups).

    A unit's residual is its hits less those that its size leads one to expect. The statistic is the sum of the
    residuals inside. By chance, each unit would be inside with a probability that is the inside's share of the tokens.
    """
    is_inside = np.broadcast_to(is_inside, tally.hits.shape)
    parts = tally.split(is_inside, ~is_inside)
    z = _dealt(counts, np.arange(len(is_inside)), is_inside, parts, np.ones(parts.hits.shape))
    # If one part has longer units, that is fair only to a word whose variance grows in step with the length. It may
    # grow with the square. So the parts' units are also scaled to one mean length, and the weaker evidence counts.
    lengths = parts.tokens / parts.units
    again = np.flatnonzero((lengths.max(axis=1) > _ALIKE_LENGTHS * lengths.min(axis=1)) & (abs(z) > _NORMAL_UP_TO))
    scaled = _dealt(counts, again, is_inside, parts.map(lambda sums: sums[again]), 1 / lengths[again])
    z[again] = np.sign(z[again]) * np.minimum(abs(z[again]), abs(scaled))
    # However evenly a word is spread, its hits are no surer than independent tokens, nor than so few units allow.
    by_tokens = deviance(parts.hits[:, 0], parts.hits.sum(axis=1), parts.tokens[:, 0] / parts.tokens.sum(axis=1))
    units = parts.units.sum(axis=1)
    by_units = -special.ndtri_exp(np.log1p(units) + special.betaln(*(parts.units.T + 1)))
    return np.sign(z) * np.min([abs(z) * np.sqrt(1 - 1 / units), np.sqrt(by_tokens), by_units.clip(0)], axis=0)


def deviance(inside: np.ndarray, total: np.ndarray, share: np.ndarray) -> np.ndarray:
    """G² for `inside` of `total` independent hits, in a part that has `share` of the tokens."""
    outside = np.maximum(total - inside, 0)
    return 2 * (special.kl_div(inside, total * share) + special.kl_div(outside, total * (1 - share))).clip(0)


def _dealt(counts: Counts, series: np.ndarray, is_inside: np.ndarray, parts: Tally, scales: np.ndarray) -> np.ndarray:
    """The deviates of some series, when the hits and sizes in each one's two `parts` are multiplied by `scales`."""
    hits, tokens = parts.hits * scales, parts.tokens * scales
    rates, share = hits.sum(axis=1) / tokens.sum(axis=1), tokens[:, 0] / tokens.sum(axis=1)
    excess, rate = hits[:, 0] - rates * tokens[:, 0], rates[:, None]
    scatter = (scales**2 * (parts.squares - 2 * rate * parts.products + rate**2 * parts.token_squares)).sum(axis=1)
    has_spread = scatter > 1e-12 * (scales**2 * parts.squares).sum(axis=1)  # or else it is a rounding error
    z = divide(excess, np.sqrt(share * (1 - share) * scatter * has_spread))
    far = np.flatnonzero(abs(z) > _NORMAL_UP_TO)

    cells = counts.hits[series[far]]
    row = np.repeat(far, np.diff(cells.indptr))
    scale = np.where(is_inside[series[row], counts.groups[cells.indices]], scales[row, 0], scales[row, 1])
    sizes = scale * counts.sizes[cells.indices]
    residuals = with_values(cells, scale * cells.data - rates[row] * sizes)
    # The units with no hit stand as a number of equal ones, with the same sum of sizes and of squared sizes.
    rest = tokens[far].sum(axis=1) - with_values(cells, sizes).sum(axis=1)
    rest_squares = (scales**2 * parts.token_squares)[far].sum(axis=1) - with_values(cells, sizes**2).sum(axis=1)
    size = divide(rest_squares, rest * ((parts.units - parts.holders)[far].sum(axis=1) > 0))
    chance = np.where(excess > 0, share, 1 - share)[far]  # a shortfall inside is an excess outside
    z[far] = np.sign(z[far]) * _saddlepoint(residuals, -rates[far] * size, divide(rest, size), chance, abs(excess[far]))
    return z


def _saddlepoint(
    residuals: sparse.csr_array, empty: np.ndarray, empties: np.ndarray, chance: np.ndarray, observed: np.ndarray
) -> np.ndarray:
    """The normal deviate of P(sum ≥ observed), if each residual of a row joins the sum with that row's `chance`.

    Each row also has `empties` residuals of the value `empty`.
    This is r* (Barndorff-Nielsen 1986). The tilt at which the sum's mean is `observed` is found by Newton's method.
    """
    odds, tilt = special.logit(chance), np.zeros(len(chance))
    low, high, variance = np.zeros(len(chance)), np.full(len(chance), np.inf), np.ones(len(chance))
    rows, part = np.arange(len(chance)), residuals
    for _ in range(_STEPS):
        lengths, at = np.diff(part.indptr), tilt[rows]
        terms = part.data * special.expit(np.repeat(odds[rows], lengths) + np.repeat(at, lengths) * part.data)
        term = empty[rows] * special.expit(odds[rows] + at * empty[rows])
        gap = observed[rows] - with_values(part, terms).sum(axis=1) - empties[rows] * term
        slope = with_values(part, terms * (part.data - terms)).sum(axis=1) + empties[rows] * term * (empty[rows] - term)
        variance[rows] = slope = np.maximum(slope, 1e-300)
        low[rows], high[rows] = np.where(gap > 0, at, low[rows]), np.where(gap > 0, high[rows], at)
        step = at + gap / slope
        step = np.where((low[rows] <= step) & (step <= high[rows]), step, (low[rows] + high[rows]) / 2)
        is_open = gap**2 > 1e-3 * slope
        rows, part = rows[is_open], part[is_open]
        tilt[rows] = step[is_open]
    lengths = np.diff(residuals.indptr)
    terms = np.logaddexp(0, np.repeat(odds, lengths) + np.repeat(tilt, lengths) * residuals.data)
    cumulant = with_values(residuals, terms).sum(axis=1) + empties * np.logaddexp(0, odds + tilt * empty)
    cumulant += (lengths + empties) * np.log1p(-chance)
    root = np.sqrt(np.maximum(2 * (tilt * observed - cumulant), 1e-9))
    z = root + np.log(np.maximum(tilt * np.sqrt(variance), 1e-9) / root) / root
    # Near the greatest possible sum r* fails. There the exact p is exp(-root² / 2), which is an upper bound everywhere.
    return np.maximum(np.maximum(z, -special.ndtri_exp(-(root**2) / 2)), 0)
