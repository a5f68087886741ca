-- The pairs of one part, from every shard, summed. The remainder changes no value: it tells DuckDB the range
-- of `cell`, so that it can count a crowded part in a plain array.
SELECT cell, count(*) AS count, NULL::DOUBLE AS weight
FROM (SELECT cell::UINTEGER % $cells::UINTEGER AS cell FROM read_parquet($files, hive_partitioning = false))
GROUP BY cell
