-- The rules that a corpus breaks, of those that span its shards. $types and $documents are its files, in order.
WITH texts AS (
    SELECT
        document,
        start,
        tokens,
        document > lag(document) OVER in_files AND start >= lag(start + tokens) OVER in_files AS is_in_order
    FROM read_parquet($documents, union_by_name = true)
    WINDOW in_files AS (ORDER BY file_index, file_row_number)
),

types AS (
    SELECT
        *,
        word >= lag(word) OVER (ORDER BY file_row_number) AS is_in_order
    FROM read_parquet($types)
),

sentence_order AS (
    SELECT sentence > lag(sentence) OVER (ORDER BY start, sentence) AS is_in_order FROM stored_sentences
    WHERE corpus = $corpus
),

counted AS (
    SELECT
        type_id,
        count(*) AS frequency
    FROM stored_tokens
    WHERE corpus = $corpus
    GROUP BY type_id
),

words AS (
    SELECT
        word_id,
        word,
        sum(frequency)::BIGINT AS frequency
    FROM types
    GROUP BY word_id, word
),

rules (fault, holds) AS (
    VALUES
    ('its documents overlap or are out of order', (SELECT bool_and(is_in_order) IS NOT false FROM texts)),
    ('its sentences are out of order', (SELECT bool_and(is_in_order) IS NOT false FROM sentence_order)),
    (
        'the manifest has other totals than its documents',
        (SELECT count(*) = $document_count AND sum(tokens) = $token_count FROM texts)
    ),
    ('its types are not sorted by word', (SELECT bool_and(is_in_order) IS NOT false FROM types)),
    (
        'its words and their ids do not pair one to one',
        (SELECT count(*) = count(DISTINCT word) AND count(*) = count(DISTINCT word_id) FROM words)
    ),
    (
        'the frequencies of its types are not those of its tokens',
        (SELECT sum(hash(type_id, frequency)) FROM types) = (SELECT sum(hash(type_id, frequency)) FROM counted)
    ),
    (
        'its vocabulary disagrees with its types',
        (SELECT sum(hash(word_id, word, frequency)) FROM words) = (
            SELECT sum(hash(word_id, word, frequency)) FROM stored_vocabulary
            WHERE corpus = $corpus
        )
    ),
    ('a label lies outside its document', NOT EXISTS (
        SELECT 1 FROM stored_labels AS label
        ANTI JOIN texts
            ON
                label.document = texts.document AND label.position >= texts.start
                AND label.position + label.length <= texts.start + texts.tokens
        WHERE label.corpus = $corpus
    ))
)

SELECT fault FROM rules
WHERE NOT holds
