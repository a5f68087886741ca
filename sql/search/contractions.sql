-- The contractions that are stored as several tokens, such as French du, each with its spellings. Reads stored_tokens.
WITH spellings AS (
    SELECT DISTINCT multiword FROM stored_tokens
    WHERE corpus = getvariable('chosen_corpus') AND multiword != ''
)

SELECT
    if($match_case, as_spelt(multiword), as_word(multiword)) AS word,
    list(multiword ORDER BY multiword) AS spellings
FROM spellings
GROUP BY word
