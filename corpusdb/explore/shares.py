"""How sure the share of each sense is."""

import numpy as np
import pyarrow as pa
from scipy import sparse

from corpusdb.arrays import beside, distinct_rows
from corpusdb.explore.uncertainty import Counts, share_interval


def share_bounds(uses: pa.Table) -> pa.Table:
    """The 95% interval of each sense's share of a word's uses, in percent: `group_id`, `sense`, `low` and `high`.

    uses: a row for each use, with its `sense` and its sampling `unit`, or else its `document`. With `group_id`, shares
          are taken within each group. `Groups.of` adds both columns.
    """
    groups = uses["group_id"].to_numpy() if "group_id" in uses.column_names else np.zeros(len(uses), np.int64)
    unit = uses["unit" if "unit" in uses.column_names else "document"]
    rows, senses = distinct_rows(uses.select(["sense"]))
    columns, units = distinct_rows(pa.table({"group_id": groups, "unit": unit}))
    hits = sparse.csr_array((np.ones(len(uses)), (rows, columns)), (len(senses), len(units)))
    present, numbers = np.unique(units["group_id"].to_numpy(), return_inverse=True)
    low, high = share_interval(Counts(hits, hits.sum(axis=0), numbers).tally(1))
    sense_ids, group_ids = np.indices(low.shape).reshape(2, -1)
    named = beside(pa.table({"group_id": present[group_ids]}), senses.take(sense_ids))
    return beside(named, pa.table({"low": 100 * low.ravel(), "high": 100 * high.ravel()}))
