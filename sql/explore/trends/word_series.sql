-- A series for each of the $most commonest words. Reads `candidates`.
CREATE OR REPLACE TEMP TABLE series AS
SELECT
    as_label(word, pos) AS target,
    NULL::VARCHAR AS sense,
    list(type_id) AS type_ids,
    row_number() OVER (ORDER BY sum(frequency) DESC, word ASC, pos ASC) - 1 AS series_id
FROM candidates
GROUP BY word, pos
HAVING sum(frequency) >= $min_count
QUALIFY series_id < $most;

-- The tokens of each word in each document of each group. Reads `series`, `scope_tokens` and `grouped_sentences`.
CREATE OR REPLACE TEMP TABLE document_hits AS
WITH counted_types AS (
    SELECT
        series_id,
        unnest(type_ids) AS type_id
    FROM series
)

SELECT
    counted_types.series_id,
    grouped_sentences.group_id,
    grouped_sentences.document,
    count(*) AS hits
FROM scope_tokens
INNER JOIN counted_types ON scope_tokens.type_id = counted_types.type_id
INNER JOIN grouped_sentences ON scope_tokens.sentence = grouped_sentences.sentence
GROUP BY ALL;
