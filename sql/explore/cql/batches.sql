-- Ranges of positions to start from, each with a bounded number of tokens to test.
SELECT min(block) * 16 AS first, max(block) * 16 + 15 AS last
FROM (SELECT block, row_number() OVER (ORDER BY block) // $batch_size AS batch FROM blocks)
GROUP BY batch
