-- The headwords of several words that each use is a part of, such as "power plant" for a use of "power".
-- Reads headword_parts, looked_up (hit, word) and near_uses, the tokens in and around each use.
-- The use itself may be inflected in the headword, as in "come to blows".
WITH spellings AS MATERIALIZED (
    SELECT
        looked_up.hit,
        unnest(list_distinct([looked_up.word, near_uses.word])) AS word
    FROM looked_up
    INNER JOIN near_uses ON looked_up.hit = near_uses.hit AND near_uses.distance = 0
),

wanted AS MATERIALIZED (
    SELECT
        own.part AS word,
        other.*,
        other.place - own.place AS distance,
        own.place AS own_place
    FROM headword_parts AS own
    INNER JOIN headword_parts AS other ON own.headword = other.headword AND own.place != other.place
    WHERE own.part IN (SELECT spellings.word FROM spellings)
),

neighbours AS MATERIALIZED (
    SELECT
        spellings.hit,
        spellings.word,
        near_uses.distance,
        unnest(list_distinct([near_uses.word, near_uses.lemma_word])) AS part
    FROM spellings
    INNER JOIN near_uses ON spellings.hit = near_uses.hit
)

SELECT
    neighbours.hit,
    wanted.headword
FROM neighbours
INNER JOIN wanted
    ON neighbours.word = wanted.word AND neighbours.distance = wanted.distance AND neighbours.part = wanted.part
GROUP BY neighbours.hit, wanted.headword, wanted.own_place, wanted.size
HAVING count(*) = wanted.size - 1
