-- The positions of the occurrences that share a token with a match of another search. Reads hits and other_hits.
WITH covered AS (
    SELECT unnest(range(position, position + length)) AS token FROM other_hits
),

spread AS (
    SELECT
        position,
        unnest(range(position, position + length)) AS token
    FROM hits
)

SELECT DISTINCT spread.position FROM spread
SEMI JOIN covered ON spread.token = covered.token
ORDER BY spread.position
