"""A stand-in for a trained encoder, which needs no download. A text's vector counts its words of a few topics."""

import re
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np

TOPICS = ["money loan loans cash", "river water mud owl", "plane wing", "blood donor", "row screens"]


class ToyEncoder:
    tokenizer = SimpleNamespace(mask_token="")

    def __init__(self):
        self.lines = []

    def definitions(self, texts, parts_of_speech=None):
        words = [set(re.findall(r"\w+", text.lower())) for text in texts]
        vectors = np.array([[*(len(own & {*topic.split()}) for topic in TOPICS), 0.1] for own in words])
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def uses(self, lines):
        return self.definitions(map("".join, lines))

    def pieces(self, lines):
        return [SimpleNamespace(ids=line) for line in lines]

    def vectors(self, texts):
        self.lines += [text.ids for text in texts]
        yield list(range(len(texts))), self.uses(text.ids for text in texts)


@contextmanager
def toy_encoder():
    """Put the stand-in in place of every adapter, and yield it. Its `lines` are those of a corpus that it has read."""
    encoder = ToyEncoder()
    with ExitStack() as stack:
        stack.enter_context(patch("corpusdb.contexts.encoded.load_encoder", lambda name: encoder))
        for module in ("contexts.encoded", "senses.definitions"):
            stack.enter_context(patch(f"corpusdb.{module}.identity", lambda name: ("toy",)))
        yield encoder
