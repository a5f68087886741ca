SELECT * EXCLUDE (space) FROM vectors
WHERE space = $space
