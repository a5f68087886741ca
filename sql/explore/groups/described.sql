-- Each value of --by with its number. Reads `group_keys` (sentence, value, unit).
CREATE OR REPLACE TEMP TABLE group_values AS
SELECT
    value,
    row_number() OVER (ORDER BY value) - 1 AS group_id
FROM (SELECT DISTINCT value FROM group_keys) AS different;

-- Each sentence with its group and sampling unit. Units are negative, to tell them from documents that stand alone.
CREATE OR REPLACE TEMP TABLE grouped_sentences AS
WITH units AS (
    SELECT
        unit,
        -row_number() OVER (ORDER BY unit) AS number
    FROM group_keys
    WHERE unit IS NOT NULL
    GROUP BY unit
)

SELECT
    scope_sentences.sentence,
    scope_sentences.document,
    coalesce(units.number, scope_sentences.document) AS unit,
    scope_sentences.start,
    scope_sentences.tokens,
    group_values.group_id
FROM scope_sentences
INNER JOIN group_keys ON scope_sentences.sentence = group_keys.sentence
INNER JOIN group_values ON group_keys.value IS NOT DISTINCT FROM group_values.value
LEFT JOIN units ON group_keys.unit = units.unit;

-- Each group's size, and its place on a scale if its first key is a number or a date, even one written as text
-- (2020-03, 1990s).
WITH sizes AS (
    SELECT
        group_id,
        count(DISTINCT document) AS documents,
        sum(tokens)::BIGINT AS tokens
    FROM grouped_sentences
    GROUP BY group_id
),

written AS (
    SELECT
        *,
        struct_extract(value, 'key_0')::VARCHAR AS text,
        coalesce(try_cast(text AS TIMESTAMP), try_cast(text || '-01' AS TIMESTAMP)) AS moment
    FROM group_values
)

SELECT
    written.value,
    written.group_id,
    sizes.documents,
    sizes.tokens,
    coalesce(
        try_cast(regexp_replace(written.text, '0s$', '0') AS DOUBLE), 1970 + epoch(written.moment) / (365.2425 * 86400)
    ) AS place
FROM written
INNER JOIN sizes ON written.group_id = sizes.group_id
ORDER BY written.group_id;
