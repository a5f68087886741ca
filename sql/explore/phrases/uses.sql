-- Each run of tokens around a hit that has the shape of a phrase. `key` is its units without those in its gap, and so is
-- the same for "blows up" and "blew it up". A name's is its wording. Reads `surroundings`. classified.sql explains the letters.
WITH shapes (shape, pattern) AS (
    -- The three groups of a pattern are the words before the gap, the gap, and the words after it.
    VALUES
    ('particle', '([VW])(O|[DS][NW]{1,2}|N{1,2}|)([TU]P?)'),  -- blow it up, put up with
    ('particle', '([VW])([^.CU]+)(U)'),  -- kam gestern an
    ('preposition', '([VW])()(P)'),  -- look after
    ('frame', '([PT]?[PT][DS]?R?[NW][NVW]?P?)()()'),  -- on the other hand, in line with
    ('compound', '([NVW]G?[NVW]{1,2})()()'),  -- death blow, bird's eye view, take place
    ('idiom', '([NVW]{1,2}(?:[PT]{1,2}[DS]?|[DSC])[NVW]{1,2}P?|[NVW]{2}P)()()'),  -- come to blows, take part in
    ('idiom', '([VW])(O|[DS][NW]{1,2}|N{1,2})([PT]{1,2}[DS]?[NW]P?)'),  -- take it into account
    ('idiom', '([VW][DS])([NW])([NW]P?)')  -- keep a close eye on
),

-- A target that is listed as a function word, such as "back", is tried as a full word too.
readings AS (
    SELECT hit, centre, classes FROM surroundings
    UNION ALL
    SELECT hit, centre, classes[:centre - 1] || 'W' || classes[centre + 1:] AS classes FROM surroundings
    WHERE classes[centre] NOT IN ('N', 'V', 'W')
),

runs AS MATERIALIZED (
    SELECT
        readings.hit,
        readings.centre - reach.before AS first,
        readings.centre + reach.after AS last,
        reach.before,
        readings.classes[first:last] AS run,
        readings.classes[first - 1] AS class_before,
        readings.classes[last + 1] AS class_after
    FROM readings
    CROSS JOIN (SELECT * FROM range($left + 1) AS l (before), range($right + 1) AS r (after)) AS reach
    WHERE
        first >= 1 AND last <= len(readings.classes) AND last > first
        AND (last - first <= $left OR (reach.before = 0 AND ends_with(run, 'U'))) AND NOT contains(run, '.')
),

fitting AS (
    SELECT
        kinds.*,
        shapes.shape,
        len(regexp_extract(kinds.run, '^' || shapes.pattern || '$', 1)) AS gap_start,
        len(regexp_extract(kinds.run, '^' || shapes.pattern || '$', 2)) AS gap
    FROM (SELECT DISTINCT run, before FROM runs) AS kinds
    INNER JOIN shapes ON regexp_full_match(kinds.run, shapes.pattern)
    WHERE len(kinds.run) - gap <= 5 AND NOT (kinds.before >= gap_start AND kinds.before < gap_start + gap)
),

found AS (
    SELECT
        runs.*,
        fitting.shape,
        fitting.gap,
        around.context,
        around.tokens[around.centre].unit AS target,
        $has_separable_verbs AND regexp_matches(runs.run, '^[VW].*U$') AS is_separable,
        around.tokens[runs.first:runs.first + fitting.gap_start - 1]
        || around.tokens[runs.first + fitting.gap_start + fitting.gap:runs.last] AS words,
        around.tokens[runs.first - 1].unit AS unit_before,
        around.tokens[runs.last + 1].unit AS unit_after
    FROM runs
    INNER JOIN fitting ON runs.run = fitting.run AND runs.before = fitting.before
    INNER JOIN surroundings AS around ON runs.hit = around.hit
)

SELECT
    * EXCLUDE (before),
    -- A capital at the start of a sentence says nothing.
    list_bool_or([word.is_capital FOR word IN words[if(class_before = '', 2, 1):]]) AS has_capital,
    has_capital AND (shape = 'compound' OR NOT $has_capital_nouns)
    AND list_bool_and([word.is_capital OR word.class NOT IN ('N', 'V', 'W') FOR word IN words]) AS is_name,
    if(is_separable, words[2].unit || words[1].unit, phrase_text([word.form FOR word IN words])) AS wording,
    if(is_separable OR is_name, wording, phrase_text([word.unit FOR word IN words])) AS key
FROM found
-- In a parse, the words must hang together. A last preposition may belong to what follows, as it does in UD.
WHERE
    len([
        word FOR word IN if(ends_with(run, 'P'), words[:-2], words)
        IF word.head IS NOT NULL AND word.head NOT IN [each.position FOR each IN words]
    ]) <= 1
