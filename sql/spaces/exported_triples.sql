SELECT * EXCLUDE (space) FROM triples
WHERE space = $space
