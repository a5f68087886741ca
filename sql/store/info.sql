SELECT
    corpus,
    count(*) AS documents,
    (
        SELECT count(*) FROM sentences
        WHERE sentences.corpus = documents.corpus
    ) AS sentences,
    sum(tokens)::BIGINT AS tokens,
    (
        SELECT count(*) FROM vocabulary
        WHERE vocabulary.corpus = documents.corpus
    ) AS words,
    (
        SELECT count(*) FROM instances
        WHERE instances.corpus = documents.corpus
    ) AS instances
FROM documents
GROUP BY corpus
ORDER BY min(document)
