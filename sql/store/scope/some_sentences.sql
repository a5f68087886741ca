-- Narrow the scope to some sentences. A document's size then counts only those. Reads chosen_sentences.
CREATE TEMP VIEW scope_sentences AS
SELECT sentences.* FROM sentences
SEMI JOIN chosen_sentences ON sentences.sentence = chosen_sentences.sentence;

CREATE TEMP VIEW scope_documents AS
WITH sizes AS (
    SELECT
        document,
        sum(tokens)::BIGINT AS tokens
    FROM scope_sentences
    GROUP BY document
)

SELECT documents.* REPLACE (sizes.tokens AS tokens) FROM documents
INNER JOIN sizes ON documents.document = sizes.document;

CREATE TEMP VIEW scope_tokens AS
SELECT stored_tokens.* FROM stored_tokens
SEMI JOIN chosen_sentences ON stored_tokens.sentence = chosen_sentences.sentence;
