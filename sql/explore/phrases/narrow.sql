-- The rows of `nearby` for the hits that may be part of a phrase, as each of its $words stands near them in some form.
-- A word that stands near no hit, such as "bird's" for two tokens, is not asked for.
WITH typed AS (
    SELECT as_word(unnest($words::VARCHAR[])) AS word
),

sought AS (
    SELECT DISTINCT
        typed.word,
        nearby.lemma_word
    FROM nearby
    INNER JOIN typed ON typed.word IN (nearby.word, nearby.lemma_word)
),

possible AS (
    SELECT nearby.hit FROM nearby
    INNER JOIN sought ON nearby.lemma_word = sought.lemma_word
    GROUP BY nearby.hit
    HAVING count(DISTINCT sought.word) = (SELECT count(DISTINCT each.word) FROM sought AS each)
)

SELECT * FROM nearby
WHERE hit IN (SELECT possible.hit FROM possible) OR NOT EXISTS (SELECT 1 FROM sought)
