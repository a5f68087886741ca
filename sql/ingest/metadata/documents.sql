-- A corpus's documents in order, with their metadata. Reads scope_documents.
SELECT * FROM scope_documents
ORDER BY document
