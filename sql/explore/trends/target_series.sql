-- A series for each sense of each of $targets, the commonest first, and one for a target with no hit.
-- Reads `target_hits` (target, sense, sentence).
CREATE OR REPLACE TEMP TABLE series AS
SELECT
    wanted.target,
    target_hits.sense,
    row_number() OVER (
        ORDER BY list_position($targets, wanted.target), target_hits.sense IS NULL, count(*) DESC, target_hits.sense
    ) - 1 AS series_id
FROM (SELECT unnest($targets) AS target) AS wanted
LEFT JOIN target_hits ON wanted.target = target_hits.target
GROUP BY wanted.target, target_hits.sense;

-- The hits of each series in each sampling unit. Reads `grouped_sentences` and `group_units`.
SELECT
    series.series_id,
    group_units.unit_id,
    count(*) AS hits
FROM target_hits
INNER JOIN series ON target_hits.target = series.target AND target_hits.sense IS NOT DISTINCT FROM series.sense
INNER JOIN grouped_sentences ON target_hits.sentence = grouped_sentences.sentence
INNER JOIN group_units
    ON grouped_sentences.group_id = group_units.group_id AND grouped_sentences.unit = group_units.unit
GROUP BY ALL;
