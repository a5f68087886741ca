-- The word of a form: NFC, lower case, one kind of apostrophe and no soft hyphen.
CREATE OR REPLACE MACRO as_word(form) AS nfc_normalize(lower(replace(replace(form, '’', ''''), chr(173), '')));

-- Punctuation and numbers take up places in a window, but are never features.
CREATE OR REPLACE MACRO has_letter(word) AS regexp_matches(word, '\pL');

-- The tokens around each row of a table of hits (hit, position, length), never beyond its document.
-- `distance` is negative on the left, 0 inside the hit and positive on the right.
-- DuckDB skips the row groups that hold no wanted position, so the cost follows the hits, not the corpus.
CREATE OR REPLACE MACRO tokens_around(hits, left_size, right_size, within_sentence := false) AS TABLE
    WITH wanted AS MATERIALIZED (
        SELECT
            hit,
            position AS hit_start,
            position + length - 1 AS hit_end,
            unnest(range(position - left_size, position + length + right_size)) AS position
        FROM query_table(hits)
    ),

    nearby AS MATERIALIZED (
        SELECT
            wanted.hit,
            least(wanted.position - wanted.hit_start, 0) + greatest(wanted.position - wanted.hit_end, 0) AS distance,
            stored_tokens.*
        FROM stored_tokens
        INNER JOIN wanted ON stored_tokens.position = wanted.position
    ),

    centres AS (
        SELECT
            hit,
            min(document) AS document,
            min(sentence) AS first_sentence,
            max(sentence) AS last_sentence
        FROM nearby
        WHERE distance = 0
        GROUP BY hit
    )

    SELECT
        nearby.*,
        types.form,
        types.space_after,
        types.word,
        types.lemma_word,
        types.pos
    FROM nearby
    INNER JOIN centres ON nearby.hit = centres.hit AND nearby.document = centres.document
    INNER JOIN stored_types AS types ON nearby.type_id = types.type_id
    WHERE NOT within_sentence OR nearby.sentence BETWEEN centres.first_sentence AND centres.last_sentence;
