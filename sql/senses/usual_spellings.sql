-- The usual capitalisation of each of $words (over 90% of its tokens), such as Tisch for tisch. Reads scope_types.
SELECT
    word,
    form
FROM scope_types
WHERE word IN (SELECT unnest($words::VARCHAR[]))
GROUP BY word, form
QUALIFY sum(frequency) > 0.9 * sum(sum(frequency)) OVER (PARTITION BY word)
