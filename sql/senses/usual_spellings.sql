-- The usual capitalisation of each of $words (over 90% of its tokens), such as Tisch for tisch. Reads scope_types.
-- A lemma's other forms count too, or `whoop` would get the capital of a rare name where `whooping` is meant.
WITH spelt AS (
    SELECT
        *,
        unnest(list_distinct([word, lemma_word])) AS unit
    FROM scope_types
    WHERE word IN (SELECT unnest($words::VARCHAR[])) OR lemma_word IN (SELECT unnest($words::VARCHAR[]))
),

usual AS (
    SELECT
        word,
        form
    FROM spelt
    WHERE unit = word
    GROUP BY word, form
    QUALIFY sum(frequency) > 0.9 * sum(sum(frequency)) OVER (PARTITION BY word)
)

SELECT
    usual.word,
    usual.form
FROM usual
INNER JOIN spelt ON usual.word = spelt.unit
GROUP BY ALL
HAVING sum(spelt.frequency) FILTER (spelt.form[1] = usual.form[1]) > 0.5 * sum(spelt.frequency)
