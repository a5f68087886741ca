"""The training texts as a model's word pieces, in batches."""

import random
from collections import Counter, defaultdict
from itertools import accumulate
from typing import Any, NamedTuple

import torch
from torch import Tensor

from corpusdb.encoders.network import PARTS_OF_SPEECH, Span
from training.data import Material, Text
from training.learner import Choices

PIECES_PER_BATCH = 560
PIECES_PER_RUN = 60  # a batch is several runs, each of texts of one length
FULL_WEIGHT = 8  # the uses of a sense that has more than so many weigh less


class Batch(NamedTuple):
    texts: list[list[int]]
    spans: list[Span]
    uses: Tensor  # for each span, its number among all the targets of the training texts


class Inventory:
    """Numbers the uses in some texts, and the senses of their lemmas."""

    def __init__(self, material: Material, texts: list[Text]) -> None:
        used = [material.senses[target.key] for text in texts for target in text.targets]
        lemmas = {sense.lemma: [material.senses[key] for key in material.keys[sense.lemma]] for sense in used}
        parts = {sense.synset: sense.pos for senses in lemmas.values() for sense in senses}
        numbers = {synset: number for number, synset in enumerate(parts)}
        own = {lemma: [numbers[sense.synset] for sense in senses] for lemma, senses in lemmas.items()}
        counts = Counter(used)
        self.definitions = [material.definitions[synset] for synset in parts]
        self.parts_of_speech = torch.tensor([PARTS_OF_SPEECH.index(pos) for pos in parts.values()])
        self.candidates = [own[sense.lemma] for sense in used]
        self.right = torch.tensor([numbers[sense.synset] for sense in used])
        self.weights = torch.tensor([min(1, FULL_WEIGHT / counts[sense]) ** 0.5 for sense in used])

    def choices(self, uses: Tensor) -> Choices:
        """The senses that these uses choose among."""
        pairs = torch.tensor([(row, sense) for row, use in enumerate(uses.tolist()) for sense in self.candidates[use]])
        senses, columns = pairs[:, 1].unique(return_inverse=True)
        is_own = torch.zeros(len(uses), len(senses), dtype=torch.bool)
        is_own[pairs[:, 0], columns] = True
        return Choices(senses, is_own, torch.searchsorted(senses, self.right[uses]), self.weights[uses])


def batches(texts: list[Text], tokenizer: Any, is_wanted: list[bool] | None = None) -> list[Batch]:
    """The texts in a seeded order. One pass over a text reads all its targets.

    is_wanted: for each use, whether to keep its text.
    """
    encodings = tokenizer([text.text for text in texts]).encodings
    firsts = [0, *accumulate(len(text.targets) for text in texts)]
    shuffler, by_length = random.Random(0), defaultdict(list)
    for number in shuffler.sample(range(len(texts)), len(texts)):
        if is_wanted is None or is_wanted[firsts[number]]:
            by_length[len(encodings[number])].append(number)
    runs = []
    for length, numbers in by_length.items():
        size = max(1, PIECES_PER_RUN // length)
        runs += [numbers[start : start + size] for start in range(0, len(numbers), size)]
    shuffler.shuffle(runs)
    groups: list[list[int]] = [[]]
    for run in runs:
        if sum(len(encodings[number]) for number in groups[-1]) >= PIECES_PER_BATCH:
            groups.append([])
        groups[-1] += run
    return [
        Batch(
            [encodings[number].ids for number in group],
            [
                (row, encodings[number].char_to_token(start), encodings[number].char_to_token(stop - 1) + 1)
                for row, number in enumerate(group)
                for start, stop, _ in texts[number].targets
            ],
            torch.tensor([use for number in group for use in range(firsts[number], firsts[number + 1])]),
        )
        for group in groups
    ]
