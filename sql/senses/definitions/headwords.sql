-- A dictionary's senses, with each headword spelt as the corpus spells its words. Reads dictionary_senses.
-- `rank` is a sense's place among those of its headword and part of speech.
-- `is_id_shared` is true where other words have a sense with the same id, such as 1.
CREATE OR REPLACE TEMP TABLE headword_senses AS
SELECT
    dictionary,
    word,
    sense,
    number,
    parent,
    pos,
    word_class,
    nullif(definition, '') AS definition,
    coalesce(examples, []) AS examples,
    coalesce(synonyms, []) AS synonyms,
    as_word(word) AS headword,
    row_number() OVER (PARTITION BY headword, word_class ORDER BY word != headword, word, number) AS rank,
    count(*) OVER (PARTITION BY sense) > 1 AS is_id_shared
FROM dictionary_senses
WHERE dictionary = $dictionary AND (language IS NULL OR list_contains($languages::VARCHAR[], language));

-- The words of each headword that has several.
CREATE OR REPLACE TEMP TABLE headword_parts AS
WITH phrases AS (
    SELECT DISTINCT
        headword,
        string_split(headword, ' ') AS parts
    FROM headword_senses
    WHERE contains(headword, ' ')
)

SELECT
    headword,
    len(parts) AS size,
    generate_subscripts(parts, 1) AS place,
    unnest(parts) AS part
FROM phrases
