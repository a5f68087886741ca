WITH senses AS (
    SELECT
        position,
        sense
    FROM instances
    WHERE corpus = getvariable('chosen_corpus') AND target = $target
)

SELECT
    lines."left",
    lines.match,
    lines."right",
    senses.sense,
    hits.document,
    hits.position
FROM shown
INNER JOIN lines ON shown.hit = lines.hit
INNER JOIN hits ON shown.hit = hits.hit
LEFT JOIN senses ON hits.position = senses.position
ORDER BY shown.line
