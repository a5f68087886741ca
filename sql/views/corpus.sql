CREATE OR REPLACE VIEW documents AS SELECT * FROM stored_documents;

CREATE OR REPLACE VIEW sentences AS SELECT * FROM stored_sentences;

-- Each sentence with its document's metadata: the columns that --where can test.
-- Where both have a column of one name, the sentence's gains the suffix _1. `folder` is the source file's folder.
CREATE OR REPLACE VIEW regions AS
SELECT
    documents.* EXCLUDE (start, tokens),
    sentences.* EXCLUDE (corpus, document),
    parse_filename(parse_dirpath(documents.source)) AS folder
FROM sentences
INNER JOIN documents ON sentences.document = documents.document;

-- `head` is the position of the token's syntactic head, and NULL for a root.
CREATE OR REPLACE VIEW tokens AS
SELECT
    token.corpus,
    token.document,
    token.sentence,
    token.position,
    types.form,
    types.word,
    types.lemma,
    types.pos,
    token.position + token.head_offset AS head,
    token.* EXCLUDE (corpus, document, sentence, position, type_id, head_offset),
    types.space_after,
    types.word_id
FROM stored_tokens AS token
INNER JOIN stored_types AS types ON token.type_id = types.type_id;

CREATE OR REPLACE VIEW vocabulary AS SELECT * FROM stored_vocabulary;

-- The variants that the user has accepted, and the lemmas that the user has corrected. Each can be edited as a sheet.
CREATE OR REPLACE VIEW spellings AS SELECT * EXCLUDE (word) FROM stored_spellings;

CREATE OR REPLACE VIEW lemma_corrections AS SELECT * FROM stored_lemma_corrections;
