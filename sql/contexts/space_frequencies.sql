-- How often the word of each row of a space occurs in the scope. Reads `space_words`.
SELECT
    space_words.id,
    sum(types.frequency)::DOUBLE AS frequency
FROM scope_types AS types
INNER JOIN space_words ON if($unit = 'word', types.word, coalesce(types.lemma_word, types.word)) = space_words.word
GROUP BY space_words.id
