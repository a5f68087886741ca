"""Find the words that rose, fell, arrived, left or peaked, and when.

Each word gets two tests: Mann and Kendall's, for a steady trend over the periods, and one across the sampling units,
for a stretch of periods in which the word is commoner than in the rest.
"""

from dataclasses import replace
from math import ceil

import numpy as np
from scipy import special

from corpusdb.explore import kendall
from corpusdb.explore.permutation import deviance, excess_z
from corpusdb.explore.uncertainty import (
    SIGNIFICANCE,
    Counts,
    Tally,
    divide,
    q_values,
    rate_interval,
    ratio_interval,
    with_values,
)

# The steady test's share of the false discoveries that are allowed. The other test gives far smaller p-values, so it
# needs less.
STEADY_SHARE = 0.8
# A word arrived if it has under ABSENT_HITS of its summed rates in the first ABSENT_PERIODS of the periods, or more.
ABSENT_HITS, ABSENT_PERIODS = 0.01, 0.2
_BLOCK_CELLS = 2_000_000


def movements(counts: Counts, places: np.ndarray, units: np.ndarray) -> dict[str, np.ndarray]:
    """Test and describe each word's course. The groups of `counts` are periods in order, at `places` in time.

    units: the sampling unit of each column of `counts`. One may be in several periods.

    `trend` is None where neither test supports one. `period`, `since` and `until` are numbers of periods.
    """
    tally, periods = counts.tally(), np.arange(len(places))
    rates, whole = 1e6 * tally.rates, tally.map(lambda sums: sums.sum(axis=1, keepdims=True))
    # A unit that is in several periods is counted in each, which overstates the evidence by this factor at most.
    overlap = np.sqrt(np.maximum(divide(counts.joined(units).tally().scatter, whole.scatter, 1.0), 1))[:, 0]

    slope, score = kendall.slopes_and_scores(rates, places)
    bursts = whole.rates * tally.tokens / np.maximum(divide(whole.scatter, whole.hits), 1)
    bias = np.maximum(np.sign(score) * kendall.score_from_sizes(bursts.clip(1e-9)), 0)
    steady_p = kendall.p_values(rates, np.maximum((abs(score) - bias) / overlap, 0).round())

    starts, stops = _stretches(len(places))
    best, best_late, best_early = _best_stretches(counts, tally, starts, stops)
    z = excess_z(counts, tally, (starts[best, None] <= periods) & (periods < stops[best, None]))
    stretch_p = np.minimum(special.ndtr(-z / overlap) * len(starts), 1)  # it is the best of so many (Bonferroni)
    weighted = np.concatenate([steady_p / STEADY_SHARE, stretch_p / (1 - STEADY_SHARE)]) / 2
    steady_q, stretch_q = q_values(weighted).reshape(2, -1)

    best = np.where(stretch_q < SIGNIFICANCE, best, np.where(score > 0, best_late, best_early))
    start, stop = starts[best], stops[best]
    before, after = periods < start[:, None], periods >= stop[:, None]
    inside = ~before & ~after
    trend, period = _shapes(tally.split(before, inside, after), rates, inside)
    is_found = np.minimum(steady_q, stretch_q) < SIGNIFICANCE
    is_steady = (trend == np.where(score > 0, "rose", "fell")) & (steady_q < SIGNIFICANCE)

    parts = tally.split(inside, ~inside)
    step = 1e6 * (parts.rates[:, 0] - parts.rates[:, 1]) * np.where(np.isin(trend, ["fell", "left"]), -1, 1)
    is_line = ~is_found | is_steady & (slope != 0)
    is_steady |= (steady_q <= stretch_q) & (stretch_q >= SIGNIFICANCE)
    return {
        "trend": np.where(is_found, trend.astype(object), np.array(None)),
        "growth": divide(np.where(is_line, slope * np.ptp(places), step), rates.mean(axis=1)),
        "slope": slope,
        "p_value": np.where(is_steady, steady_p, stretch_p),
        "q_value": np.where(is_steady, steady_q, stretch_q),
        "period": period,
        "since": start,
        "until": stop - 1,
        "least_ratio": ratio_interval(parts)[0],
    }


def _stretches(periods: int) -> tuple[np.ndarray, np.ndarray]:
    """The stretches to try, as starts and stops: all that reach one end, and between them some of each length."""
    found = {(0, cut) for cut in range(1, periods)} | {(cut, periods) for cut in range(1, periods)}
    coarseness = 0.15 if periods <= 50 else 0.6
    for length in {round((1 + coarseness) ** power) for power in range(30)}:
        found |= {(start, start + length) for start in range(1, periods - length, max(int(coarseness * length), 1))}
    starts, stops = np.array(sorted(found)).T
    return starts, stops


def _best_stretches(counts: Counts, tally: Tally, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """The stretch in which each word most stands out: of all, of those that reach the end, and of those from the start.

    Each unit counts by the root of the word's rate in it, so that one burst does not decide.
    """
    hits = counts.hits
    roots = with_values(hits, np.sqrt(hits.data * counts.sizes[hits.indices].astype(float)))
    totals = np.pad(replace(counts, hits=roots).tally().hits.cumsum(axis=1), [(0, 0), (1, 0)])
    tokens = np.append(0, tally.tokens.cumsum())
    share, found = (tokens[stops] - tokens[starts]) / tokens[-1], []
    for block in np.array_split(totals, 1 + len(totals) * len(starts) // _BLOCK_CELLS):
        inside, total = block[:, stops] - block[:, starts], block[:, -1:]
        scores = np.sign(inside - total * share) * deviance(inside, total, share)
        kinds = True, stops == stops.max(), starts == 0
        found.append([np.where(kind, scores, -np.inf).argmax(axis=1) for kind in kinds])
    return np.concatenate(found, axis=1)


def _shapes(parts: Tally, rates: np.ndarray, inside: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Name each word's course and its period, from the `parts` before, in and after the stretch of its high rate."""
    (_, low, _), (high_before, _, high_after) = (np.nan_to_num(bound.T, nan=np.inf) for bound in rate_interval(parts))
    climb, drop = (parts.rates[:, 1] - parts.rates[:, side] for side in (0, 2))
    is_peak = (np.maximum(high_before, high_after) < low) & (2 * np.minimum(climb, drop) > np.maximum(climb, drop))
    is_rise = high_before < high_after
    periods = rates.shape[1]
    absent_first, absent_last = (
        (each.cumsum(axis=1) < ABSENT_HITS * rates.sum(axis=1, keepdims=True)).sum(axis=1)
        for each in (rates, rates[:, ::-1])
    )
    long = ceil(ABSENT_PERIODS * periods)
    shapes = {
        "peaked": (is_peak, (rates * inside).argmax(axis=1)),
        "arrived": (is_rise & (absent_first >= long), absent_first),
        "rose": (is_rise, inside.argmax(axis=1)),
        "left": (absent_last >= long, periods - absent_last),
        "fell": (~is_rise, periods - inside[:, ::-1].argmax(axis=1)),
    }
    holds, period = zip(*shapes.values(), strict=True)
    return np.select(holds, list(shapes), ""), np.select(holds, period)
