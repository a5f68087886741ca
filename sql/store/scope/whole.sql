-- The default scope_* views, which show the whole of the connection's chosen corpus. --where replaces them.
CREATE OR REPLACE MACRO chosen_corpus() AS coalesce(getvariable('chosen_corpus'), error('This step needs a Scope.'));

CREATE OR REPLACE VIEW scope_documents AS
SELECT * FROM documents
WHERE corpus = chosen_corpus();

CREATE OR REPLACE VIEW scope_sentences AS
SELECT * FROM sentences
WHERE corpus = chosen_corpus();

CREATE OR REPLACE VIEW scope_tokens AS
SELECT * FROM stored_tokens
WHERE corpus = chosen_corpus();

CREATE OR REPLACE VIEW scope_types AS
SELECT * FROM stored_types
WHERE corpus = chosen_corpus();

-- The columns of `regions` that are the same throughout a document.
CREATE OR REPLACE VIEW document_regions AS
SELECT
    * EXCLUDE (start, tokens),
    parse_filename(parse_dirpath(source)) AS folder
FROM documents;
