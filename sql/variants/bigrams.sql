-- How often each word follows each other in the shard $tokens, if one is among the $neighbours commonest. Reads coded.
WITH text AS MATERIALIZED (
    SELECT
        token.position,
        coded.number
    FROM read_parquet($tokens) AS token
    INNER JOIN coded ON token.type_id = coded.type_id
)

SELECT
    earlier.number AS earlier,
    later.number AS later,
    count(*)::INTEGER AS frequency
FROM text AS earlier
INNER JOIN text AS later ON earlier.position + 1 = later.position
WHERE least(earlier.number, later.number) < $neighbours
GROUP BY ALL
