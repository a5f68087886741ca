-- The pairs of words that differ in one place, by up to two letters each: thür and tür have h and nothing, after t
-- and before ü. A blank stands for the edge of the word. Reads words.
WITH places AS (
    SELECT
        number,
        spelling AS word,
        unnest(range(length(spelling) + 1)) AS place
    FROM words
    WHERE regexp_full_match(spelling, '\pL[\pL\pM''-]{1,39}')
),

cuts AS MATERIALIZED (
    SELECT
        places.number,
        left(places.word, places.place) AS head,
        substr(places.word, places.place + 1, sizes.size) AS letters,
        substr(places.word, places.place + 1 + sizes.size) AS tail
    FROM places
    INNER JOIN range(3) AS sizes (size) ON places.place + sizes.size <= length(places.word)
)

SELECT
    one.number AS one,
    other.number AS other,
    one.letters AS one_letters,
    other.letters AS other_letters,
    right(' ' || one.head, 1) AS letter_before,
    left(one.tail || ' ', 1) AS letter_after,
    length(one.letters || other.letters) = 1 AND length(one.head || one.tail) >= 3 AS is_one_letter_more
FROM cuts AS one
INNER JOIN cuts AS other ON one.head = other.head AND one.tail = other.tail AND one.letters < other.letters
WHERE
    -- The letters that differ are as few as can be, and as far to the right. They are at most about half of a word.
    left(one.letters || one.tail, 1) != left(other.letters || other.tail, 1)
    AND right(one.letters, 1) != right(other.letters, 1)
    AND length(one.head || one.tail) >= length(one.letters || other.letters) - 1
ORDER BY ALL
