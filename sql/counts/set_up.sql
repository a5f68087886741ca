-- Prepare the DuckDB in which a count's tasks run.

-- In `coded`, the coding table is often the larger, but the tokens must be the side that streams.
SET disabled_optimizers = 'join_order,build_side_probe_side,join_filter_pushdown';

-- Each file is read only once, so caches would waste memory.
SET enable_external_file_cache = false;
SET parquet_metadata_cache = false;

-- How often each key occurs in the table `sorted` (key, next_key), which is sorted by key, as is the result.
-- A count is the length of a run of equal keys. That gives what GROUP BY and ORDER BY give, in a quarter of the time:
-- with an empty OVER, a window function streams.
CREATE OR REPLACE MACRO counted_pairs(sorted, row_shift, column_shift, is_triangle) AS TABLE
    WITH numbered AS (
        SELECT
            key,
            next_key,
            row_number() OVER () AS pairs_so_far
        FROM query_table(sorted)
    ),

    runs AS (
        SELECT
            key,
            pairs_so_far - lag(pairs_so_far, 1, 0) OVER () AS pairs
        FROM numbered
        WHERE key != next_key
    )

    SELECT
        (key >> row_shift)::INTEGER AS row_id,
        ((key >> column_shift) & ((1 << (row_shift - column_shift)) - 1))::INTEGER AS column_id,
        key & ((1 << column_shift) - 1) AS distance_bits,
        -- In a triangle, a word beside itself was seen once but counts from both tokens.
        if(is_triangle AND row_id = column_id, 2 * pairs, pairs) AS count
    FROM runs;
