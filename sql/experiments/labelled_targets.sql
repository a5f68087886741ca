-- The targets that have gold labels: from people, from the corpus's files, or as pseudowords.
SELECT DISTINCT
    corpus,
    target
FROM instances
WHERE origin IN ('user', 'file', 'pseudoword') AND sense IS NOT NULL
ORDER BY target, corpus
