-- The lemmas, each with its tag, that are frequent enough for a row. They are numbered from the most frequent.
-- Reads `candidates`.
CREATE TEMP TABLE lexicon AS
WITH counted AS (
    SELECT
        word,
        pos,
        sum(frequency)::BIGINT AS frequency,
        list(type_id) AS type_ids
    FROM candidates
    GROUP BY word, pos
)

SELECT
    (row_number() OVER (ORDER BY frequency DESC, word ASC, pos ASC) - 1)::INTEGER AS row_id,
    *
FROM counted
WHERE frequency >= $min_frequency;

-- Each type's row, or NULL. Words without a row are still needed as prepositions. Reads `scope_types`.
CREATE TEMP TABLE type_rows AS
WITH typed AS (
    SELECT
        row_id,
        unnest(type_ids) AS type_id
    FROM lexicon
)

SELECT
    scope_types.type_id,
    scope_types.word,
    scope_types.lemma_word,
    scope_types.pos,
    typed.row_id
FROM scope_types
LEFT JOIN typed ON scope_types.type_id = typed.type_id;

DROP TABLE candidates;

-- add_stretch.sql fills this.
CREATE TEMP TABLE partial_counts (head INTEGER, relation VARCHAR, dependent INTEGER, count INTEGER)
