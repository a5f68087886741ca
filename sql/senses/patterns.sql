-- The patterns that mark each sense: frequent in it, and at least twice as frequent as in the other senses.
-- Each occurrence votes for its best pattern, so "home + run" is not followed by "a home + run".
-- Reads sense_contexts, grammar_patterns and word_order_patterns.
WITH found AS MATERIALIZED (
    SELECT * FROM grammar_patterns
    UNION ALL
    SELECT * FROM word_order_patterns
    -- For a single function word, prefer the dependency pattern where the hit has one.
    WHERE NOT (is_function AND words = 1 AND hit IN (SELECT grammar_patterns.hit FROM grammar_patterns))
),

sizes AS (
    SELECT
        sense,
        count(DISTINCT hit) AS size,
        sum(size) OVER () - size AS size_elsewhere
    FROM sense_contexts
    GROUP BY sense
),

counted AS (
    SELECT
        sense,
        pattern,
        count(DISTINCT hit) AS observed,
        sum(observed) OVER (PARTITION BY pattern) - observed AS elsewhere,
        max(words) AS words,
        bool_and(is_function) AS is_function
    FROM found
    GROUP BY sense, pattern
),

scored AS (
    SELECT
        counted.*,
        counted.observed / sizes.size AS share,
        -- Function words stand beside any word now and then, and articles often.
        if(counted.is_function AND counted.words = 1, if(ends_with(counted.pattern, '~'), 0.2, 0.04), 0) AS by_chance,
        share / greatest(counted.elsewhere / greatest(sizes.size_elsewhere, 1), by_chance, share / 10) AS lift,
        counted.observed * ln(lift) * if(counted.is_function, 0.5, 1) * (1 + 0.1 * counted.words) AS score
    FROM counted
    INNER JOIN sizes ON counted.sense = sizes.sense
    WHERE
        counted.observed >= 3 AND share >= 0.02 AND lift >= 2
        AND NOT (counted.is_function AND counted.words > 1 AND ends_with(counted.pattern, '~'))
),

votes AS (
    SELECT
        scored.*,
        found.written,
        count(*) OVER (PARTITION BY scored.sense, scored.pattern, found.written) AS times_written
    FROM found
    INNER JOIN scored ON found.sense = scored.sense AND found.pattern = scored.pattern
    QUALIFY row_number() OVER (PARTITION BY found.hit ORDER BY -scored.score, scored.pattern, found.written) = 1
)

SELECT
    sense,
    first(written ORDER BY times_written DESC, written ASC) AS written,
    100 * min(share) AS share,
    row_number() OVER (PARTITION BY sense ORDER BY min(observed) DESC, pattern ASC) AS place
FROM votes
GROUP BY sense, pattern
HAVING 2 * count(*) >= min(observed)
