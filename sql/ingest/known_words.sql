-- The strings in $pieces that are words in a corpus's vocabulary. Reads stored_vocabulary.
SELECT piece FROM unnest($pieces::VARCHAR[]) AS typed (piece)
WHERE
    as_word(piece, $corpus) IN (
        SELECT word FROM stored_vocabulary
        WHERE corpus = $corpus
    )
