-- One row for each sense, from the commonest. Reads sense_sizes, sense_contexts, telling_words and patterns.
WITH best_patterns AS (
    SELECT
        sense,
        min_by(written, place, $patterns) AS patterns,
        min_by(round(share, 1), place, $patterns) AS pattern_shares
    FROM patterns
    GROUP BY sense
)

SELECT
    sizes.* EXCLUDE (place),
    array(
        SELECT telling.word FROM telling_words AS telling
        WHERE telling.sense = sizes.sense AND telling.place <= $words
        ORDER BY telling.place
    ) AS words,
    (
        SELECT tokens.pos FROM sense_contexts AS tokens
        WHERE tokens.sense = sizes.sense AND tokens.distance = 0
        GROUP BY tokens.pos
        ORDER BY count(*) DESC, tokens.pos ASC
        LIMIT 1
    ) AS pos,
    coalesce(best_patterns.patterns, []) AS patterns,
    coalesce(best_patterns.pattern_shares, []) AS pattern_shares
FROM sense_sizes AS sizes
LEFT JOIN best_patterns ON sizes.sense = best_patterns.sense
ORDER BY sizes.place
