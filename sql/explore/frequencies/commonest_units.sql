-- As units.sql, but only the $size commonest words of a whole corpus, which its vocabulary lists.
CREATE OR REPLACE TEMP TABLE units AS
WITH commonest AS (
    SELECT
        word_id,
        word
    FROM vocabulary
    WHERE
        corpus = getvariable('chosen_corpus') AND document_frequency >= $min_documents
        AND has_letter(word) AND word NOT IN (SELECT as_word(unnest($stop_words::VARCHAR[])))
    ORDER BY frequency DESC, word ASC
    LIMIT $size
)

SELECT
    scope_types.type_id,
    commonest.word AS label,
    dense_rank() OVER (ORDER BY commonest.word)::INTEGER AS id
FROM scope_types
INNER JOIN commonest ON scope_types.word_id = commonest.word_id
