-- The documents that have text. Reads scope_documents.
SELECT
    start,
    tokens
FROM scope_documents
WHERE tokens > 0
ORDER BY start
