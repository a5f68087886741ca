-- The terms that are commoner in the focus, of $size tokens, than in the reference, by their log-likelihood, and then
-- the names. Together they have $total tokens. Reads `terms`, and the reference's `runs`.
WITH in_reference AS (
    SELECT
        key,
        sum(count)::BIGINT AS frequency
    FROM runs
    SEMI JOIN terms ON runs.key = terms.key
    GROUP BY key
),

together AS (
    SELECT
        terms.* EXCLUDE (key),
        coalesce(in_reference.frequency, 0) AS reference_frequency
    FROM terms
    LEFT JOIN in_reference ON terms.key = in_reference.key
)

SELECT
    * REPLACE (
        round(log_likelihood(frequency, frequency + reference_frequency, $size, $total), 2) AS score
    )
FROM together
WHERE frequency / $size > reference_frequency / ($total - $size)
ORDER BY kind = 'name', score DESC, phrase ASC
