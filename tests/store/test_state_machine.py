"""A few sequences of the state machine, with every read after every write. `make sequences` runs thousands."""

import pytest
from machine.sequence import Sequence


@pytest.mark.parametrize("seed", [1, 2])
def test_every_read_agrees_with_the_model_after_every_write(tmp_path, seed):
    Sequence(tmp_path, seed).run()
