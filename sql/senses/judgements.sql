-- How many people gave each sense to each line that two or more have labelled, for $targets or else for every target.
-- A ruling is nobody's judgement, and only says that the line is settled. Reads labels.
WITH given AS (
    SELECT
        target,
        position,
        annotator,
        senses[1] AS sense,
        bool_or(annotator IS NOT DISTINCT FROM 'ruling') OVER (PARTITION BY target, position) AS is_ruled
    FROM labels
    WHERE
        corpus = $corpus AND origin = 'user' AND len(senses) > 0
        AND (len($targets::VARCHAR[]) = 0 OR list_contains($targets::VARCHAR[], target))
)

SELECT
    target,
    position,
    sense,
    is_ruled,
    count(*) AS people,
    list(coalesce(annotator, '')) AS annotators
FROM given
WHERE annotator IS DISTINCT FROM 'ruling'
GROUP BY target, position, sense, is_ruled
QUALIFY sum(people) OVER (PARTITION BY target, position) > 1
ORDER BY target, position, sense
