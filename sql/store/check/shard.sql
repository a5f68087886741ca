-- The rules that a shard breaks. $documents, $sentences, $tokens and $postings are its files, and $types its corpus's.
-- Two tables count as equal if the hashes of their rows add up to the same sum.
-- `shift` is the row that a token should have in its file, less its position.
WITH document_tokens AS (
    SELECT
        document,
        unnest(range(start, start + tokens)) AS position,
        (sum(tokens) OVER (ORDER BY file_row_number) - tokens - start)::BIGINT AS shift
    FROM read_parquet($documents)
),

sentence_tokens AS (
    SELECT
        document,
        sentence,
        unnest(range(start, start + tokens)) AS position,
        (sum(tokens) OVER (ORDER BY file_row_number) - tokens - start)::BIGINT AS shift
    FROM read_parquet($sentences)
),

stored AS (
    SELECT
        sum(hash(token.document, token.position, token.file_row_number::BIGINT)) AS as_documents,
        sum(hash(token.document, token.sentence, token.position, token.file_row_number::BIGINT)) AS as_sentences,
        sum(hash(types.word_id, token.type_id, token.position)) AS as_postings
    FROM read_parquet($tokens) AS token
    LEFT JOIN read_parquet($types) AS types ON token.type_id = types.type_id
),

rules (fault, found, expected) AS (
    VALUES
    (
        'the tokens of a shard are not those of its documents, in order',
        (SELECT as_documents FROM stored),
        (SELECT sum(hash(document, position, position + shift)) FROM document_tokens)
    ),
    (
        'the tokens of a shard are not those of its sentences, in order',
        (SELECT as_sentences FROM stored),
        (SELECT sum(hash(document, sentence, position, position + shift)) FROM sentence_tokens)
    ),
    (
        'the index of a shard disagrees with its tokens',
        (SELECT as_postings FROM stored),
        (SELECT sum(hash(word_id, type_id, position)) FROM read_parquet($postings))
    )
)

SELECT fault FROM rules
WHERE found IS DISTINCT FROM expected
