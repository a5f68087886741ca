-- An id for each hit's word form, ignoring case. Reads `context_tokens`.
SELECT dense_rank() OVER (ORDER BY list(word ORDER BY position)) - 1 AS form
FROM context_tokens
WHERE distance = 0
GROUP BY hit
ORDER BY hit
