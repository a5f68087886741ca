-- A random sample of the occurrences. Any number of the first by `draw` are a random sample too.
SELECT
    *,
    row_number() OVER (ORDER BY md5(concat_ws(' ', $seed, position))) AS draw
FROM assigned
QUALIFY draw <= $sample
