-- The labelled targets that are spellings of one word. Reads stored_labels.
SELECT list(target ORDER BY target) AS targets
FROM (
    SELECT DISTINCT target FROM stored_labels
    WHERE corpus = $corpus
) AS labelled
GROUP BY standard_word(target, $corpus)
HAVING count(*) > 1
ORDER BY ALL
