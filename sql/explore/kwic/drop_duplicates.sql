-- Of the lines with the same words, the first stays.
DELETE FROM lines
WHERE hit NOT IN (
    SELECT min(alike.hit) FROM lines AS alike
    GROUP BY alike.digest
)
