-- The targets that have labels from outside the models.
SELECT
    corpus,
    target,
    count(DISTINCT sense) AS senses
FROM instances
WHERE origin IN ('user', 'file', 'pseudoword') AND sense IS NOT NULL
GROUP BY corpus, target
ORDER BY target, corpus
