-- Whether --where has left out part of a document.
SELECT count(*) > 0 AS is_part FROM scope_documents
INNER JOIN documents ON scope_documents.document = documents.document
WHERE scope_documents.tokens != documents.tokens
