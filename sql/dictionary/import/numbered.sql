-- The stored table of a dictionary that was read into the file $rows: each sense gets its number, id and parent.
-- A sense without an id gets one such as bank.2. If this replaces a dictionary, such a sense keeps the id
-- that it had there, and a new one never takes the id of an old one, as labels may point to that.
CREATE OR REPLACE TEMP TABLE new_senses AS
SELECT
    place,
    parent_place,
    word,
    sense,
    is_sense,
    hash(pos, name, definition, translations) AS meaning
FROM read_parquet($rows);

CREATE OR REPLACE TEMP TABLE old_senses AS
SELECT
    place,
    word,
    sense,
    hash(pos, name, definition, translations) AS meaning
FROM stored_dictionary_senses
WHERE dictionary = $dictionary AND sense IS NOT NULL;

CREATE OR REPLACE TEMP TABLE sense_ids AS
WITH unclaimed AS (
    SELECT
        old_senses.*,
        row_number() OVER (PARTITION BY word, meaning ORDER BY place) AS twin
    FROM old_senses
    ANTI JOIN new_senses ON old_senses.word = new_senses.word AND old_senses.sense = new_senses.sense
),

nameless AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY word, meaning ORDER BY place) AS twin
    FROM new_senses
    WHERE is_sense AND sense IS NULL
),

highest AS (
    SELECT
        word,
        max(try_cast(sense[len(word) + 2:] AS UINTEGER))::BIGINT AS taken
    FROM (
        FROM old_senses
        UNION ALL BY NAME
        FROM new_senses
    ) AS all_senses
    WHERE starts_with(sense, word || '.')
    GROUP BY word
)

SELECT
    nameless.place,
    coalesce(
        unclaimed.sense,
        nameless.word || '.' || (
            coalesce(highest.taken, 0)
            + row_number() OVER (PARTITION BY nameless.word, unclaimed.sense IS NULL ORDER BY nameless.place)
        )
    ) AS sense
FROM nameless
LEFT JOIN unclaimed
    ON nameless.word = unclaimed.word AND nameless.meaning = unclaimed.meaning AND nameless.twin = unclaimed.twin
LEFT JOIN highest ON nameless.word = highest.word
UNION ALL
SELECT
    place,
    sense
FROM new_senses
WHERE sense IS NOT NULL;

CREATE OR REPLACE TEMP TABLE numbers AS
SELECT
    own.sense,
    above.sense AS parent,
    if(is_sense, row_number() OVER (PARTITION BY word, is_sense ORDER BY new_senses.place), NULL)::INTEGER AS number
FROM new_senses
LEFT JOIN sense_ids AS own ON new_senses.place = own.place
LEFT JOIN sense_ids AS above ON new_senses.parent_place = above.place
ORDER BY new_senses.place;

-- A join by position streams the definitions and examples, which may not fit in memory.
SELECT
    given.* EXCLUDE (line, parent_place, is_sense, sense, parent),
    numbers.sense,
    numbers.number,
    coalesce(numbers.parent, given.parent) AS parent
FROM read_parquet($rows) AS given
POSITIONAL JOIN numbers;
