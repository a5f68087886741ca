-- Create the tables from which new shards' types get their ids: staged_types and word_counts.
-- Reads stored_vocabulary.

-- The types of each new shard. `place` orders them by first appearance.
CREATE TEMP TABLE staged_types AS
SELECT
    *,
    (shard << 32) + local_id AS place
FROM read_parquet($files, hive_partitioning = false);

-- The document frequencies so far. Shards hold whole documents, so each new one adds rows of its own.
CREATE TEMP TABLE word_counts AS
SELECT
    word_id,
    document_frequency
FROM stored_vocabulary
WHERE corpus = $corpus;
