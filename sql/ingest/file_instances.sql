-- The instances that came with a corpus's files. `start` counts the tokens before one in its document.
-- Reads stored_labels and stored_documents.
SELECT
    stored_labels.document,
    stored_labels.target,
    stored_labels.senses,
    stored_labels.position - stored_documents.start AS start
FROM stored_labels
INNER JOIN stored_documents ON stored_labels.document = stored_documents.document
WHERE stored_labels.corpus = $corpus AND stored_labels.origin = 'file'
