"""A few sequences of the state machine, with every read after every write. `make sequences` runs thousands."""

import pytest
from machine.reads import READS
from machine.sequence import Sequence
from toy_encoder import toy_encoder


@pytest.mark.parametrize("seed", [1, 2])
def test_every_read_agrees_with_the_model_after_every_write(tmp_path, seed):
    Sequence(tmp_path, seed).run()


def test_reads_agree_after_a_gap_is_compacted_and_after_a_parse(tmp_path):
    """Random sequences seldom come this way, which gave wrong counts in 0.1.0."""
    sequence = Sequence(tmp_path, 0)
    with toy_encoder():
        for write in Sequence.append, Sequence.append, Sequence.undo, Sequence.append, Sequence.compact, Sequence.parse:
            sequence.make_a_write(write)
            if write in (Sequence.compact, Sequence.parse):
                sequence.make_reads(len(READS))
