-- Where an update begins: the position that follows the corpus's first $counted tokens.
SELECT start + tokens AS first_position
FROM documents
WHERE corpus = chosen_corpus() AND tokens > 0
QUALIFY sum(tokens) OVER (ORDER BY start) <= $counted
ORDER BY start DESC
LIMIT 1
