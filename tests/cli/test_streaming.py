import io

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings, strategies as st

from corpusdb import Table, table

ROWS = pa.table({"word": [f'a "{n}",\nb' for n in range(25)], "count": range(25)})


@pytest.fixture
def spilled(monkeypatch):
    monkeypatch.setattr(table, "MAX_HELD_BYTES", 100)
    monkeypatch.setattr(table, "BATCH_ROWS", 4)
    return Table.from_batches(ROWS.to_batches(6), ["a note"])


def test_a_table_too_large_for_memory_reads_like_any_other(spilled):
    assert len(spilled._held) < len(spilled) == 25
    assert spilled.to_arrow() == ROWS
    assert spilled["count"] == [*range(25)]
    assert (spilled.head(17).to_list(), spilled.head(17).notes) == (ROWS[:17].to_pylist(), ["a note"])


@pytest.mark.parametrize("format", ["csv", "json", "markdown"])
def test_text_in_parts_is_the_whole_text(spilled, format):
    assert "".join(spilled.render_batches(format)) == Table(ROWS).render(format)
    assert "".join(spilled.head(0).render_batches(format)) == Table(ROWS[:0]).render(format)


def test_parquet_in_parts(spilled):
    spilled.write_parquet(file := io.BytesIO())
    assert pq.read_table(file) == ROWS


BOUNDS = st.none() | st.integers(-30, 30)


@settings(max_examples=150)
@given(BOUNDS, BOUNDS, st.sampled_from([None, 1, 2, -1]))
def test_a_table_is_sliced_like_a_list(spilled, start, stop, step):
    assert spilled[start:stop:step].to_list() == ROWS.to_pylist()[start:stop:step]


def test_a_table_is_indexed_like_a_list(spilled):
    assert [spilled[row] for row in range(-25, 25)] == ROWS.to_pylist() * 2
    assert (spilled.head().to_list(), spilled[3:].notes) == (ROWS[:5].to_pylist(), ["a note"])
    with pytest.raises(IndexError):
        spilled[25]
    with pytest.raises(KeyError, match="Choose from: word, count"):
        spilled["words"]
