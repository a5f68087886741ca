-- Take the tokens of a shard that is being replaced out of the frequencies in old_types and word_counts.
CREATE OR REPLACE TEMP TABLE dropped AS
SELECT
    document,
    type_id,
    count(*) AS frequency
FROM read_parquet($file, hive_partitioning = false)
GROUP BY document, type_id;

UPDATE old_types SET frequency = old_types.frequency - totals.frequency
FROM (
    SELECT
        type_id,
        sum(frequency) AS frequency
    FROM dropped
    GROUP BY type_id
) AS totals
WHERE old_types.type_id = totals.type_id;

INSERT INTO word_counts
SELECT
    old_types.word_id,
    -count(DISTINCT dropped.document) AS document_frequency
FROM dropped
INNER JOIN old_types ON dropped.type_id = old_types.type_id
GROUP BY old_types.word_id;
