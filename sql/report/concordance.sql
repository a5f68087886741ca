-- The lines that the page holds: a random sample, which includes the $mapped ones, and the $typical ones.
-- Reads hit_senses.
SELECT
    hit,
    position,
    length,
    sense,
    row_number() OVER (
        ORDER BY position NOT IN (SELECT unnest($mapped::BIGINT[])), md5(concat_ws(' ', $seed, hit))
    ) <= $sample AS is_sampled
FROM hit_senses
QUALIFY is_sampled OR position IN (SELECT unnest($typical::BIGINT[]))
ORDER BY hit
