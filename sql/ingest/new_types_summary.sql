-- How many types are new, and whether Chinese, Thai or similar text seems unsegmented, as its tokens are too long.
-- Reads new_types and met_types.
WITH scripts AS (
    SELECT
        form,
        frequency,
        CASE
            WHEN regexp_matches(form, '[\p{Han}\p{Hiragana}\p{Katakana}]') THEN 3
            WHEN regexp_matches(form, '[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]') THEN 8
        END AS word_length
    FROM new_types
    WHERE strlen(form) > length(form)
)

SELECT
    (SELECT count(*) FROM new_types) AS new_types,
    sum(frequency) > (SELECT sum(met_types.frequency) / 50 FROM met_types)
    AND sum(frequency * (length(form) - word_length)) > 0 AS is_unsegmented
FROM scripts
WHERE word_length IS NOT NULL
