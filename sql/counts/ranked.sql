-- The words that get a row or column, numbered from the most frequent. Ties go alphabetically. Reads `candidates`.
WITH commonest AS (
    SELECT
        word,
        pos,
        sum(frequency)::BIGINT AS frequency
    FROM candidates
    GROUP BY word, pos
    HAVING sum(frequency) >= $min_frequency
    ORDER BY frequency DESC, word ASC, pos ASC
    LIMIT $size
)

SELECT
    (row_number() OVER (ORDER BY frequency DESC, word ASC, pos ASC) - 1)::INTEGER AS id,
    *
FROM commonest
