-- The share of every sense in each group, also where it is zero. Reads assigned, sense_sizes and grouped_sentences.
SELECT
    grouped_sentences.group_id,
    sense_sizes.sense,
    count(*) FILTER (assigned.sense = sense_sizes.sense) AS instances,
    100 * count(*) FILTER (assigned.sense = sense_sizes.sense) / count(*) AS share
FROM assigned
INNER JOIN grouped_sentences ON assigned.sentence = grouped_sentences.sentence
CROSS JOIN sense_sizes
GROUP BY grouped_sentences.group_id, sense_sizes.sense, sense_sizes.place
ORDER BY grouped_sentences.group_id, sense_sizes.place
