-- The positions of the occurrences that share a token with a match of another search. Reads hits and other_hits.
SELECT DISTINCT hits.position FROM hits
INNER JOIN other_hits AS other
    ON hits.position < other.position + other.length AND hits.position + hits.length > other.position
ORDER BY hits.position
