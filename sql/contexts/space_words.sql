-- Map each word to its row in a space: the first, if it has rows with several tags or cases. Reads `space_labels`.
SELECT
    as_word(word) AS word,
    min(id) AS id
FROM space_labels
WHERE as_word(word) NOT IN (SELECT as_word(unnest($stop_words::VARCHAR[])))
GROUP BY as_word(word)
