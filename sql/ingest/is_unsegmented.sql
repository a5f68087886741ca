-- Whether many of the new tokens are too long to be words of a script that is written without spaces.
WITH scripts AS (
    SELECT
        form,
        frequency,
        CASE
            WHEN regexp_matches(form, '[\p{Han}\p{Hiragana}\p{Katakana}]') THEN 3
            WHEN regexp_matches(form, '[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]') THEN 8
        END AS word_length
    FROM counted_types
    WHERE type_id >= $first_id AND strlen(form) > length(form)
)

SELECT sum(frequency) > $tokens / 50 AND sum(frequency * (length(form) - word_length)) > 0 AS is_unsegmented
FROM scripts
WHERE word_length IS NOT NULL
