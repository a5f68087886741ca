-- The report's concordance: a random sample that includes the positions on the map ($mapped), plus the $typical lines.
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
