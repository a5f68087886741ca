-- The hits to make lines of: all of them, the first few, or a sample that depends only on the seed.
WITH drawn AS (
    SELECT * FROM hits
    ORDER BY if($is_sample, md5_number(concat($seed, ':', position)), NULL), hit
    LIMIT $size
)

SELECT
    *,
    (row_number() OVER (ORDER BY hit) - 1) // $batch_size AS batch
FROM drawn
