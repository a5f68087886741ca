-- The runs of tokens that have the shape of a phrase. `words` are their tokens without those in the gap, and `key` is
-- the units of these, so it is the same for "blows up" and "blew it up". A name's key is its wording.
-- Reads `runs`, `shapes` and `surroundings`.
WITH found AS (
    SELECT
        runs.*,
        shapes.shape,
        shapes.gap,
        around.context,
        around.tokens[around.centre].unit AS target,
        $has_separable_verbs AND regexp_matches(runs.run, '^[VW].*U$') AS is_separable,
        around.tokens[runs.first:runs.first + shapes.gap_start - 1]
        || around.tokens[runs.first + shapes.gap_start + shapes.gap:runs.last] AS words,
        around.tokens[runs.first - 1].unit AS unit_before,
        around.tokens[runs.last + 1].unit AS unit_after
    FROM runs
    INNER JOIN shapes ON runs.run = shapes.run
    INNER JOIN surroundings AS around ON runs.hit = around.hit
    WHERE
        len(runs.run) - shapes.gap <= 5
        AND runs.on_left NOT BETWEEN shapes.gap_start AND shapes.gap_start + shapes.gap - 1
)

SELECT
    *,
    -- A capital at the start of a sentence says nothing.
    list_bool_or([word['is_capital'] FOR word IN words[if(class_before = '', 2, 1):]]) AS has_capital,
    has_capital AND (shape = 'compound' OR NOT $has_capital_nouns)
    AND list_bool_and([word['is_capital'] OR word['class'] NOT IN ('N', 'V', 'W') FOR word IN words]) AS is_name,
    if(is_separable, words[2].unit || words[1].unit, phrase_text([word['form'] FOR word IN words])) AS wording,
    if(is_separable OR is_name, wording, phrase_text([word['unit'] FOR word IN words])) AS key
FROM found
-- In a parse, the words must hang together. A last preposition may belong to what follows, as it does in UD.
WHERE
    len(list_filter(
        list_slice(words, 1, len(words) - ends_with(run, 'P')::INTEGER),
        lambda word: NOT list_contains([other['position'] FOR other IN words], word['head'])  -- noqa: CP01
    )) <= 1
