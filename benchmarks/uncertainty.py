"""Measure the intervals and tests by simulation and on random splits, for the tables of docs/results/statistics.md.

Usage: python benchmarks/uncertainty.py [DATA_FOLDER] [--work FOLDER] [--only CORPUS...]

Each corpus is counted once. Its documents are then drawn and dealt out at random, and the counts go through the
functions that the commands call. Databases are kept in the work folder, if one is given.
"""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy import sparse, special, stats
from sense_results import write_rows

import corpusdb
from corpusdb.explore.keywords import compare
from corpusdb.explore.movements import movements
from corpusdb.explore.trends import MAX_WORDS
from corpusdb.explore.uncertainty import Counts, q_values, rate_interval, share_interval, with_values
from corpusdb.explore.word_counts import WordCounter
from corpusdb.store.scope import Scope

PAGE, SEED = "statistics.md", 1
CORPORA = {"addresses": "state-of-the-union/texts", "novels": "eltec-german/novels", "wikipedia": "wikipedia"}
LAYOUTS = ((1, 100), (2, 50), (20, 10))  # the documents in a group, and the groups
DRAWS, SPLITS, PLANTINGS = 40, 20, 3
MOST_DOCUMENTS, COMMON_WORDS, PLANTED, PERIODS = 1500, 2000, 100, 10
# The share of a planted word's hits that is kept in each group.
HALVED = np.array([1, 0.5])
COURSES = {
    "`trends`, a steady rise to four times the rate": np.linspace(0.25, 1, PERIODS),
    "`trends`, a peak at four times the rate": np.where(np.isin(range(PERIODS), [4, 5]), 1, 0.25),
    "`trends`, an arrival in the last three periods": np.arange(PERIODS) >= PERIODS - 3,
}
random = np.random.default_rng(SEED)
Draw = Callable[[np.ndarray], tuple[Counts, np.ndarray]]  # from each document's group to counts and their true rates
Test = Callable[[Counts], np.ndarray]  # from counts to each word's q-value


def coverage(name: str, draw: Draw) -> None:
    cells = []
    for documents, groups in LAYOUTS:
        covered = []
        for _ in range(DRAWS):
            counts, truth = draw(np.arange(groups).repeat(documents))
            tally = counts.tally()
            low, high = rate_interval(tally, is_ordered=True)
            poisson = stats.poisson(truth * tally.tokens)
            by_tokens = np.minimum(poisson.cdf(tally.hits), poisson.sf(tally.hits - 1)) > 0.025
            covered.append([np.mean((low <= truth) & (truth <= high)), by_tokens.mean()])
        cells.append("{:.1%} ({:.0%})".format(*np.mean(covered, axis=0)))
    write_rows(PAGE, "coverage", [[name, *cells]], 1)


def simulated() -> None:
    for mean, burstiness in (2, 5), (10, 2), (100, 0.1):

        def draw(groups: np.ndarray, mean: float = mean, burstiness: float = burstiness) -> tuple[Counts, np.ndarray]:
            sizes = random.lognormal(9, 0.5, len(groups)).round()
            rates = np.geomspace(0.5, 2, groups.max() + 1) * mean / np.exp(9)
            hits = random.poisson(random.gamma(1 / burstiness, burstiness, (50, len(groups))) * rates[groups] * sizes)
            return Counts(sparse.csr_array(hits), sizes, groups), rates

        coverage(f"Simulated rates: about {mean} hits a document, φ = {burstiness}", draw)
    cells = []
    for documents, count in LAYOUTS:
        groups, covered = np.arange(count).repeat(documents), []
        for _ in range(10 * DRAWS):
            uses = random.geometric(0.1, len(groups))
            hits = random.binomial(uses, random.beta(0.9, 2.1, len(groups)))
            tally = Counts(sparse.csr_array([hits, uses - hits]), uses, groups).tally()
            low, high = (bound[0] for bound in share_interval(tally))
            binomial = stats.binom(tally.tokens[0].astype(int), 0.3)
            by_tokens = np.minimum(binomial.cdf(tally.hits[0]), binomial.sf(tally.hits[0] - 1)) > 0.025
            covered.append([np.mean((low <= 0.3) & (high >= 0.3)), by_tokens.mean()])
        cells.append("{:.1%} ({:.0%})".format(*np.mean(covered, axis=0)))
    write_rows(PAGE, "coverage", [["Simulated shares: 30% of about 10 uses a document", *cells]], 1)


def by_keywords(counts: Counts) -> np.ndarray:
    return compare(counts)["q_value"]


def by_trends(counts: Counts) -> np.ndarray:
    return movements(counts, np.arange(PERIODS, dtype=float), np.arange(len(counts.sizes)))["q_value"]


def by_tokens(counts: Counts) -> np.ndarray:
    """The baseline: G² over the groups, with the same correction for the number of words."""
    tally = counts.tally()
    expected = tally.hits.sum(axis=1, keepdims=True) * tally.tokens / tally.tokens.sum()
    return q_values(stats.chi2.sf(2 * special.kl_div(tally.hits, expected).sum(axis=1), tally.hits.shape[1] - 1))


def dealt(corpus: Counts, shares: np.ndarray, is_for_trends: bool) -> Counts:
    """Deal some documents to groups with these shares of them, and keep the words that the command would test."""
    chosen = random.permutation(len(corpus.sizes))[:MOST_DOCUMENTS]
    groups = np.searchsorted(shares.cumsum() / shares.sum(), (np.arange(len(chosen)) + 0.5) / len(chosen))
    hits = corpus.hits[:, chosen]
    frequency = hits.sum(axis=1)
    words = np.argsort(-frequency, kind="stable")[: np.count_nonzero(frequency >= (20 if is_for_trends else 1))]
    return Counts(hits[words[: MAX_WORDS if is_for_trends else None]].tocsr(), corpus.sizes[chosen], groups)


def false_finds(corpus: Counts, shares: np.ndarray, test: Test) -> list[str]:
    splits = (dealt(corpus, shares, test is by_trends) for _ in range(SPLITS))
    ours, theirs = np.array([[(each(split) < 0.05).sum() for each in (test, by_tokens)] for split in splits]).T
    return [f"{np.count_nonzero(ours)} of {SPLITS}", f"{np.count_nonzero(theirs)} of {SPLITS}", f"{theirs.mean():,.0f}"]


def power(corpus: Counts, kept: np.ndarray, test: Test) -> list[str]:
    """Thin the hits of some common words, and count those that are found, and the other words that are."""
    found = []
    for _ in range(PLANTINGS):
        counts = dealt(corpus, np.ones(len(kept)), test is by_trends)
        hits = counts.hits
        is_planted = np.isin(np.arange(hits.shape[0]), random.choice(COMMON_WORDS, PLANTED, replace=False))
        chances = np.where(is_planted.repeat(np.diff(hits.indptr)), kept[counts.groups[hits.indices]], 1)
        counts = Counts(with_values(hits, random.binomial(hits.data, chances)), counts.sizes, counts.groups)
        counts.hits.eliminate_zeros()
        passed = [each(counts) < 0.05 for each in (test, by_tokens)]
        found.append([(each & chosen).sum() for each in passed for chosen in (is_planted, ~is_planted)])
    return [f"{each:,.0f}" for each in np.mean(found, axis=0)]


def real(name: str, db: corpusdb.Database) -> None:
    with db._store.read() as session:
        scope = Scope(session, None)
        corpus = WordCounter.of([scope], "word", (), ()).by_document(scope)
    common = np.argsort(-corpus.hits.sum(axis=1), kind="stable")[:COMMON_WORDS]
    tally = Counts(corpus.hits[common], corpus.sizes, corpus.groups).tally()
    is_bursty = (tally.scatter > 2 * tally.hits)[:, 0]
    bursty, rates = corpus.hits[common[is_bursty]].tocsc(), tally.rates[is_bursty]
    corpus = Counts(corpus.hits.tocsc(), corpus.sizes, corpus.groups)  # to take columns from

    def draw(groups: np.ndarray) -> tuple[Counts, np.ndarray]:
        words, documents = random.choice(len(rates), 50), random.integers(len(corpus.sizes), size=len(groups))
        return Counts(bursty[:, documents][words].tocsr(), corpus.sizes[documents], groups), rates[words]

    coverage(name, draw)
    splits = {
        "`keywords`, halves": (np.ones(2), by_keywords),
        "`keywords`, a tenth against the rest": (np.array([1, 9]), by_keywords),
        "`trends`, periods that grow tenfold": (np.geomspace(1, 10, PERIODS), by_trends),
    }
    for split, (shares, test) in splits.items():
        write_rows(PAGE, "false", [[name, split, *false_finds(corpus, shares, test)]], 2)
    write_rows(PAGE, "power", [[name, "`keywords`, half the rate", *power(corpus, HALVED, by_keywords)]], 2)
    for course, kept in COURSES.items():
        write_rows(PAGE, "power", [[name, course, *power(corpus, kept, by_trends)]], 2)


def main() -> None:
    global random
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path(__file__).parents[2] / "shared/data")
    parser.add_argument("--work", type=Path)
    parser.add_argument("--only", nargs="+", choices=["simulated", *CORPORA], default=["simulated", *CORPORA])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        for name in arguments.only:
            random = np.random.default_rng(SEED)  # so that a part gives the same figures when it is run alone
            if name == "simulated":
                simulated()
                continue
            db = corpusdb.connect((arguments.work or Path(temporary)) / name)
            if not db.path.exists():
                db.ingest(arguments.data / CORPORA[name])
            real(name.title(), db)


if __name__ == "__main__":
    main()
