-- Add to a table of types (form, word, lemma_word, pos) each one's `class`, and the `unit` that it is counted as: the
-- lemma of a full word, and a function word itself. Reads listed_classes and tag_classes.
--
-- Full words:     N noun, adjective or adverb; V verb; W either, where there are no tags.
-- Function words: P preposition; T particle; D determiner; S possessive; G genitive ending; O pronoun; C and, or;
--                 X auxiliary; R any other.
-- Not words:      # number; . punctuation.
CREATE OR REPLACE TEMP MACRO classified(types) AS TABLE
    WITH classed AS (
        SELECT
            given.*,
            CASE
                WHEN regexp_matches(given.word, '^\pN') THEN '#'
                WHEN NOT has_letter(given.word) THEN '.'
                WHEN tag.class IN ('N', 'V', 'X') THEN tag.class
                WHEN lemma.class = 'V' AND tag.class IS NULL THEN 'V'
                WHEN listed.class != 'R' THEN listed.class
                WHEN tag.class IN ('A', 'R') THEN coalesce(listed.class, 'N')
                ELSE coalesce(tag.class, listed.class, 'W')
            END AS class
        FROM query_table(types) AS given
        LEFT JOIN tag_classes AS tag ON given.pos = tag.name
        LEFT JOIN listed_classes AS listed ON given.word = listed.name
        LEFT JOIN listed_classes AS lemma ON given.lemma_word = lemma.name
    )

    SELECT
        *,
        if(class IN ('N', 'V', 'W'), lemma_word, word) AS unit,
        regexp_matches(form, '^\p{Lu}') AS is_capital
    FROM classed;

-- A list of words as text, with no space before a genitive ending or after an elision: bird's eye, coup d'état.
CREATE OR REPLACE TEMP MACRO phrase_text(words) AS
regexp_replace(array_to_string(words, ' '), ' ([''’]s\b)|([''’]) ', '\1\2', 'g');

-- A phrase that begins or ends with a verb, with the verb's lemma in its place.
CREATE OR REPLACE TEMP MACRO with_first_word(lemma, wording) AS lemma || regexp_extract(wording, ' .*');

CREATE OR REPLACE TEMP MACRO with_last_word(lemma, wording) AS regexp_extract(wording, '.* ') || lemma;
