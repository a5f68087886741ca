-- A few occurrences on each side of $words common words, drawn at random. They show how contexts differ in general.
-- Reads `candidates`, `numbered_documents` and `grouped_sentences`, in which the groups $focus_groups are the focus.
WITH drawn AS (
    SELECT
        word,
        unnest(list(type_id)) AS type_id
    FROM candidates
    GROUP BY word
    HAVING sum(frequency) >= 8 * $per_side
    QUALIFY row_number() OVER (ORDER BY hash(word, $seed)) <= 2 * $words
),

sampled AS (
    SELECT
        drawn.word,
        token.position,
        list_contains($focus_groups, grouped_sentences.group_id) AS is_focus
    FROM scope_tokens AS token
    INNER JOIN drawn ON token.type_id = drawn.type_id
    INNER JOIN grouped_sentences ON token.sentence = grouped_sentences.sentence
    INNER JOIN numbered_documents AS numbered ON token.document = numbered.document
    QUALIFY
        row_number() OVER (PARTITION BY drawn.word, is_focus ORDER BY hash(token.position - numbered.gap))
        <= $per_side
),

complete AS (
    SELECT word FROM sampled
    GROUP BY word
    HAVING count(*) = 2 * $per_side
    ORDER BY hash(word, $seed)
    LIMIT $words
)

SELECT
    position,
    1 AS length
FROM sampled
SEMI JOIN complete ON sampled.word = complete.word
ORDER BY word, is_focus, position
