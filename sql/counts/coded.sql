-- The counted tokens of the file $shard, with their key bits from $coding. `place` is the position, with a gap
-- wider than any window between documents (or sentences), so a pair needs only one test: how far apart its places are.
WITH tokens AS (
    -- Only these, as a user's own column could be called `place`.
    SELECT
        document,
        sentence,
        position,
        type_id
    FROM read_parquet($shard, hive_partitioning = false)
    WHERE position >= $first_position
)

SELECT
    tokens.position + if($within_sentence, tokens.sentence, tokens.document) * $reach AS place,
    place + $reach AS last_place,
    coding.as_row,
    coding.as_column
FROM tokens
INNER JOIN read_parquet($coding, hive_partitioning = false) AS coding ON tokens.type_id = coding.type_id
