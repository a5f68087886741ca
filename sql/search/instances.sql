-- A target's labelled instances. $sense and $origins, unless NULL, keep those with such a label.
-- Reads instances and labels.
SELECT
    position,
    length,
    sense
FROM instances
WHERE
    corpus = getvariable('chosen_corpus') AND target = $target
    AND ($sense::VARCHAR IS NULL OR list_contains(senses, $sense))
    AND ($origins::VARCHAR[] IS NULL OR position IN (
        SELECT labels.position FROM labels
        WHERE labels.target = $target AND list_contains($origins::VARCHAR[], labels.origin)
    ))
ORDER BY position
