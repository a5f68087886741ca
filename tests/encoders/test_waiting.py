"""The user is told how long an encoder will take."""

from itertools import count

import pytest

from corpusdb.encoders import waiting


@pytest.mark.parametrize(("lines", "told"), [(10, []), (60, ["30 seconds"]), (6000, ["50 minutes"])])
def test_the_wait_is_told_once_after_the_first_batch(lines, told, monkeypatch):
    messages, wait = [], waiting.Wait()
    monkeypatch.setattr(waiting.log, "info", lambda _, lines, time, extra: messages.append(time))
    monkeypatch.setattr(waiting, "monotonic", count().__next__)  # a batch takes a second
    wait.expect(lines)
    wait.expect(4)
    batches = wait.timed(iter([([0, 1], None), ([2, 3], None)]), [20] * 4)
    next(batches)
    assert messages == told
    assert (list(batches), messages) == ([([2, 3], None)], told)
