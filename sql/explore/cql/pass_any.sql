INSERT INTO passes
SELECT $test AS test, unnest(range(block * 16, block * 16 + 16)) AS position FROM blocks
