-- The first hits in `candidates`, in the alphabetical order of $language, by Unicode's collation.
SELECT
    position,
    length
FROM candidates
ORDER BY
    -- U+FFFE is how ICU divides the words of a key.
    if($language = 'en', strip_accents(key), letters_in(icu_sort_key(replace(key, chr(1), chr(65534)), $language))),
    position
LIMIT $size
