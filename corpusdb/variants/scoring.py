"""Score pairs of words as spellings of one word. docs/results/spellings.md says how the numbers here were chosen."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy import sparse
from scipy.special import expit, gammainc, ndtr

from corpusdb.arrays import distinct_rows, ranges
from corpusdb.variants.evidence import likeness, mixing

MIN_LIKENESS, SAME_LIKENESS = 0.6, 0.8  # of a pair that is sure, and of one that needs no regular correspondence
AUTHORS_ERROR, ERROR_SCALE = 0.12, 3  # the standard error of the likeness: for any pair, and as words get rarer
MAX_MIXING, FULL_MIXING = 0.75, 1.2  # documents with both words, as a share of those expected: of variants, and of any
HALF_VOTE_DOCUMENTS = 4  # a pair that is expected to share this many documents has half a vote on its correspondence
BASE_RATE, BASE_PAIRS = 0.05, 4  # a correspondence starts as if this share of this many pairs had been sure
INTERCEPT, SURENESS_WEIGHT, REGULARITY_WEIGHT, RIVALS_WEIGHT = 3.5, 0.75, 2.5, 1.3
MAX_IRREGULAR = 0.7
VETO = 0.02  # below this sureness, the most regular correspondence cannot save a pair
LETTERS = ["one_letters", "other_letters"]


@dataclass(frozen=True)
class Counts:
    """How often each word has each neighbour, and how often it occurs in each document. The commonest is first."""

    neighbours: sparse.csr_array
    documents: sparse.csr_array


def with_confidence(pairs: pa.Table, counts: Counts) -> pa.Table:
    """The rows of sql/variants/pairs.sql, with a `confidence` from 0 to 1 and the number of `shared_documents`."""
    one, other = pairs["one"].to_numpy(), pairs["other"].to_numpy()
    alike, own_gain = likeness(counts.neighbours, one, other)
    # A document repeats its phrases, so a word's effective number of uses lies between its documents and its tokens.
    uses = np.sqrt(counts.documents.sum(axis=1) * np.diff(counts.documents.indptr))
    sampling_error = ERROR_SCALE * np.sqrt(1 / uses[one] + 1 / uses[other]) / own_gain
    alike, error = np.minimum(alike, 1), np.hypot(AUTHORS_ERROR, sampling_error)
    observed, expected = mixing(counts.documents, one, other)
    apart = _chance_of_being_apart(observed, expected)
    sureness = ndtr((alike - MIN_LIKENESS) / error) * apart
    votes = expected / (expected + HALF_VOTE_DOCUMENTS) * AUTHORS_ERROR / error
    regular = expit(
        INTERCEPT
        + SURENESS_WEIGHT * _logit(sureness)
        + REGULARITY_WEIGHT * _logit(regularity(pairs, sureness, votes))
        - RIVALS_WEIGHT * np.log(_rivals(one, other))
    )
    # A letter that only a few words may drop, as in towards, is no regular correspondence. Without one, a changed
    # letter too often makes another word of the same kind, as in million and billion.
    irregular = MAX_IRREGULAR * ndtr((alike - SAME_LIKENESS) / sampling_error) * apart
    confidence = np.maximum(regular * sureness / (sureness + VETO), irregular * pairs["is_one_letter_more"].to_numpy())
    return pairs.append_column("confidence", [confidence]).append_column("shared_documents", [observed])


def regularity(pairs: pa.Table, sureness: np.ndarray, votes: np.ndarray) -> np.ndarray:
    """The share of sure pairs among the other pairs whose letters differ in the same way, such as by an h after t.

    It is worked out for the letters alone, beside the letter before or after, and between both. Each narrower share
    starts from the wider one, so it departs from that only as far as it has pairs.
    """

    def share(start: float | np.ndarray, *beside: str) -> np.ndarray:
        groups, _ = distinct_rows(pairs.select([*LETTERS, *beside]))
        sure, total = (np.bincount(groups, each)[groups] - each for each in (votes * sureness, votes))
        return (sure + BASE_PAIRS * start) / (total + BASE_PAIRS)

    anywhere = share(BASE_RATE)
    one_side = np.maximum(share(anywhere, "letter_before"), share(anywhere, "letter_after"))
    return share(one_side, "letter_before", "letter_after")


def _rivals(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """How many other words are as close in letters to a pair's two. Short words have many, by accident.

    It is the geometric mean, over both words, of all their partners and of those at least as common as this one.
    """
    words, partners = np.concatenate([one, other]), np.concatenate([other, one])
    sizes, ranks = np.bincount(words), np.zeros(len(words))
    ranks[np.lexsort((partners, words))] = ranges(np.ones_like(sizes), sizes)
    return (sizes[words] * ranks).reshape(2, -1).prod(axis=0) ** 0.25


def _chance_of_being_apart(observed: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """The chance that a Poisson count's rate is under MAX_MIXING of the expected, given a flat prior to FULL_MIXING."""
    apart, any_rate = (gammainc(observed + 1, rate * (expected + 1e-9)) for rate in (MAX_MIXING, FULL_MIXING))
    return apart / np.maximum(any_rate, np.finfo(float).tiny)


def _logit(share: np.ndarray) -> np.ndarray:
    """The log odds, kept between about -4.6 and 4.6 so that no one piece of evidence is final."""
    return np.log((share + 0.01) / (1.01 - share))
