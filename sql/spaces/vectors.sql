SELECT vector FROM stored_vectors
WHERE space = $space
ORDER BY row_id
