-- Where each sentence lies, and the row of `group_units` that it belongs to. Reads `grouped_sentences`.
SELECT
    grouped_sentences.start,
    grouped_sentences.tokens,
    group_units.unit_id
FROM grouped_sentences
INNER JOIN group_units
    ON grouped_sentences.group_id = group_units.group_id AND grouped_sentences.unit = group_units.unit
ORDER BY grouped_sentences.start
