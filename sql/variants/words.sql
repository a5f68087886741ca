-- The $words commonest words as the texts spell them, numbered from 0. Punctuation is among them, as a neighbour.
-- `accepted` is the word that the user's sheets make of each, and `form` is how it is mostly written.
-- Also creates `coded`, with the number of each type's word. Reads scope_types.
CREATE OR REPLACE TEMP TABLE words AS
SELECT
    (row_number() OVER (ORDER BY sum(frequency) DESC, coalesce(uncorrected['word'], word) ASC) - 1)::INTEGER AS number,
    coalesce(uncorrected['word'], word) AS spelling,
    any_value(word) AS accepted,
    coalesce(as_spelt(arg_max(form, (frequency, form)) FILTER (NOT contains(form, chr(10)))), spelling) AS form,
    sum(frequency)::BIGINT AS frequency,
    list(type_id) AS type_ids
FROM scope_types
GROUP BY spelling
ORDER BY number
LIMIT $words;

CREATE OR REPLACE TEMP TABLE coded AS
SELECT
    number,
    unnest(type_ids) AS type_id
FROM words;

SELECT * EXCLUDE (type_ids) FROM words
ORDER BY number
