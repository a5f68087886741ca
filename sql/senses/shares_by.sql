-- The share of every sense in each group, also where it is zero. Reads assigned, sense_sizes, grouped_sentences
-- and share_bounds.
SELECT
    grouped_sentences.group_id,
    sense_sizes.sense,
    count(*) FILTER (assigned.sense = sense_sizes.sense) AS instances,
    100 * count(*) FILTER (assigned.sense = sense_sizes.sense) / count(*) AS share,
    any_value(bounds.low) AS low,
    any_value(bounds.high) AS high
FROM assigned
INNER JOIN grouped_sentences ON assigned.sentence = grouped_sentences.sentence
CROSS JOIN sense_sizes
LEFT JOIN share_bounds AS bounds ON grouped_sentences.group_id = bounds.group_id AND sense_sizes.sense = bounds.sense
GROUP BY grouped_sentences.group_id, sense_sizes.sense, sense_sizes.place
ORDER BY grouped_sentences.group_id, sense_sizes.place
