-- For one run of documents: the words within $reach tokens of a sample of each word's occurrences, in the same
-- sentence. A word is not its own context. The sample has about $max_documents documents from each side. The most that
-- one document gives is the same on both sides, or shuffling the documents would not be a fair test.
-- Reads `ranked_words`, `word_types` and `context_types`.
INSERT INTO contexts
WITH tokens_here AS MATERIALIZED (
    SELECT
        token.sentence,
        token.position,
        token.passage,
        token.unit,
        word_types.word_id,
        context_types.row_id,
        context_types.is_frame
    FROM passage_tokens($first, $last) AS token
    LEFT JOIN word_types ON token.type_id = word_types.type_id
    LEFT JOIN context_types ON token.type_id = context_types.type_id
    WHERE word_types.word_id IS NOT NULL OR context_types.row_id IS NOT NULL
),

-- Each position in the window of each occurrence in the sample.
places AS (
    SELECT
        token.word_id,
        token.passage,
        token.unit,
        token.sentence,
        token.position AS centre,
        unnest(range(token.position - $reach, token.position + $reach + 1)) AS position
    FROM tokens_here AS token
    INNER JOIN ranked_words AS word ON token.word_id = word.word_id
    WHERE
        hash(hash(token.passage, $seed) // 2 + token.word_id)
        % if(token.passage % 2 = 1, word.focus_documents, word.reference_documents) < $max_documents
    QUALIFY
        row_number() OVER (PARTITION BY token.word_id, token.passage ORDER BY hash(token.position, $seed))
        <= ceil($occurrences / least(word.focus_documents, word.reference_documents, $max_documents))
)

SELECT
    places.word_id,
    places.passage,
    places.unit,
    list(near.row_id + (near.is_frame AND near.position > places.centre)::INTEGER) AS row_ids
FROM places
INNER JOIN tokens_here AS near ON places.position = near.position AND places.sentence = near.sentence
WHERE
    near.row_id IS NOT NULL AND near.word_id IS DISTINCT FROM places.word_id
    AND (NOT near.is_frame OR abs(near.position - places.centre) = 1)
GROUP BY places.word_id, places.passage, places.unit
