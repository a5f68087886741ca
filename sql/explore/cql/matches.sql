-- Walk the automaton from every position at once, a token at a time. A walk stops at its first, shortest match.
WITH RECURSIVE walks AS (
    SELECT passes.position, 1 AS length, moves.state, moves.is_final
    FROM passes
    INNER JOIN moves ON passes.test = moves.test
    WHERE moves.source = 0
    UNION ALL
    SELECT DISTINCT walks.position, walks.length + 1 AS length, moves.state, moves.is_final
    FROM walks
    INNER JOIN moves ON walks.state = moves.source
    INNER JOIN passes ON moves.test = passes.test AND walks.position + walks.length = passes.position
    WHERE
        walks.length < $longest
        AND walks.position NOT IN (SELECT ended.position FROM walks AS ended WHERE ended.is_final)
)

SELECT DISTINCT position, length FROM walks
WHERE is_final
