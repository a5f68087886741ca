-- The sentences that may be quoted: those of the sample that are short enough. Reads sense_sample.
SELECT
    hit,
    sense,
    confidence,
    is_trusted,
    coalesce(starts_with(source, 'outlier '), FALSE) AS is_outlier,
    document,
    sentence,
    position AS target_position,
    start AS position,
    tokens AS length
FROM sense_sample
WHERE tokens <= $max_tokens AND ($sense::VARCHAR IS NULL OR sense = $sense)
ORDER BY hit
