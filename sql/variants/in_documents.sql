-- How often each word occurs in each document of the shard $tokens. Reads coded.
SELECT
    coded.number,
    token.document,
    count(*)::INTEGER AS frequency
FROM read_parquet($tokens) AS token
INNER JOIN coded ON token.type_id = coded.type_id
GROUP BY ALL
