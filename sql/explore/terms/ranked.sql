-- The terms from the best, and then the names. Reads `terms`.
SELECT * EXCLUDE (key) REPLACE (round(score, 2) AS score) FROM terms
ORDER BY kind = 'name', score DESC, phrase ASC
