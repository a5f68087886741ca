DELETE FROM lines
WHERE hit NOT IN (
    SELECT hits.hit FROM hits
    SEMI JOIN lines AS kept ON hits.hit = kept.hit
    ORDER BY md5_number(concat($seed, ':', hits.position))
    LIMIT $size
)
