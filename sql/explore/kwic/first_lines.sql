-- Drop repeated lines: of the `candidates` (position, length, key) that have the same words, keep the first.
SELECT
    min(position) AS first,
    arg_min(length, position) AS length
FROM candidates
GROUP BY md5_number(key)
ORDER BY first
