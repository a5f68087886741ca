-- The runs of tokens, without punctuation, that hold a hit and may be a phrase. `run` is their classes, and `first` and
-- `last` are places in the hit's list of tokens. A run goes up to $near tokens past its start, or up to $far if it
-- leads from the hit to a particle. Reads `surroundings`.
WITH readings AS (
    SELECT
        hit,
        centre,
        classes
    FROM surroundings
    UNION ALL
    -- A target that is listed as a function word, such as "back", is tried as a full word too.
    SELECT
        hit,
        centre,
        left(classes, centre - 1) || 'W' || substr(classes, centre + 1) AS classes
    FROM surroundings
    WHERE classes[centre] NOT IN ('N', 'V', 'W')
),

reaches AS (
    SELECT
        leftwards.range AS on_left,
        rightwards.range AS on_right
    FROM range($near + 1) AS leftwards
    CROSS JOIN range($far + 1) AS rightwards
    WHERE on_left + on_right BETWEEN 1 AND if(on_left = 0, $far, $near)
)

SELECT
    readings.hit,
    reaches.on_left,
    readings.centre - reaches.on_left AS first,
    readings.centre + reaches.on_right AS last,
    substr(readings.classes, first, last - first + 1) AS run,
    readings.classes[first - 1] AS class_before,
    readings.classes[last + 1] AS class_after
FROM readings
CROSS JOIN reaches
WHERE
    first >= 1 AND last <= len(readings.classes) AND NOT contains(run, '.')
    AND (last - first <= $near OR ends_with(run, 'U'))
