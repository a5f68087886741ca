-- The senses that outside models gave to the instances of a target, as `label --origin model` saved them.
SELECT
    annotator,
    list(position) AS positions,
    list(senses[1]) AS answers
FROM labels
WHERE corpus = $corpus AND target = $target AND origin = 'model' AND len(senses) > 0
GROUP BY annotator
ORDER BY annotator NULLS FIRST
