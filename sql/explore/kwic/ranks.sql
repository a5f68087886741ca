-- The alphabetical rank of each of the `words` (type, word), from 1, in the order that sorted.sql uses.
SELECT
    dense_rank() OVER (
        ORDER BY if($language = 'en', strip_accents(word), letters_in(icu_sort_key(word, $language)))
    ) AS rank
FROM words
ORDER BY type
