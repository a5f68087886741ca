-- The rules that a shard breaks. $documents, $sentences, $tokens and $postings are its files, and $types its corpus's.
-- Two tables count as equal if the hashes of their rows add up to the same sum.
WITH of_documents AS (
    SELECT
        document,
        start,
        tokens,
        (sum(tokens) OVER (ORDER BY file_row_number) - tokens)::BIGINT AS first_row
    FROM read_parquet($documents)
),

of_sentences AS (
    SELECT
        document,
        sentence,
        start,
        tokens,
        (sum(tokens) OVER (ORDER BY file_row_number) - tokens)::BIGINT AS first_row
    FROM read_parquet($sentences)
),

sentence_tokens AS (
    SELECT
        document,
        sentence,
        unnest(range(start, start + tokens)) AS position,
        unnest(range(first_row, first_row + tokens)) AS file_row
    FROM of_sentences
),

document_tokens AS (
    SELECT
        document,
        unnest(range(start, start + tokens)) AS position,
        unnest(range(first_row, first_row + tokens)) AS file_row
    FROM of_documents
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
        (SELECT sum(hash(document, position, file_row)) FROM document_tokens)
    ),
    (
        'the tokens of a shard are not those of its sentences, in order',
        (SELECT as_sentences FROM stored),
        (SELECT sum(hash(document, sentence, position, file_row)) FROM sentence_tokens)
    ),
    (
        'the index of a shard disagrees with its tokens',
        (SELECT as_postings FROM stored),
        (SELECT sum(hash(word_id, type_id, position)) FROM read_parquet($postings))
    )
)

SELECT fault FROM rules
WHERE found IS DISTINCT FROM expected
