-- Each row of `ungrouped` (position, sentence) with its group and sampling unit. Reads `grouped_sentences`.
SELECT
    ungrouped.*,
    grouped_sentences.group_id,
    grouped_sentences.unit
FROM ungrouped
INNER JOIN grouped_sentences ON ungrouped.sentence = grouped_sentences.sentence
ORDER BY ungrouped.position
