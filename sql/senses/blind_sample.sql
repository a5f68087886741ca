-- $size random occurrences in a random order. A larger sample with the same $seed begins with the same lines.
-- Reads hits.
SELECT
    position,
    length,
    document
FROM hits
ORDER BY md5(concat($seed, ' ', hit)), hit
LIMIT $size
