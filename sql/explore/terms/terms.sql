-- The runs of words that are frequent enough and no fragments, each in its commonest wording. `score` is the square
-- root of the Dice coefficient of its full words, times the logarithm of its documents. Reads `runs` and term_types.
WITH counted AS MATERIALIZED (
    SELECT
        key,
        sum(count)::BIGINT AS frequency,
        count(DISTINCT document) AS documents
    FROM runs
    WHERE
        key IN (
            SELECT each.key FROM runs AS each
            GROUP BY each.key
            HAVING sum(each.count) >= $min_count
        )
    GROUP BY key
    HAVING documents >= $min_documents
),

wordings AS (
    SELECT
        key,
        types,
        sum(count) AS count
    FROM runs
    SEMI JOIN counted ON runs.key = counted.key
    GROUP BY key, types
),

words AS (
    SELECT
        key,
        types,
        count,
        unnest(types) AS type_id,
        generate_subscripts(types, 1) AS place
    FROM wordings
),

written AS (
    SELECT
        words.key,
        words.count,
        phrase_text(list(known.form ORDER BY words.place)) AS phrase,
        list(known.code ORDER BY words.place) AS codes,
        avg(known.unit_frequency) FILTER (known.class IN ('N', 'W')) AS word_frequency,
        bool_and(known.is_capital) FILTER (known.class IN ('N', 'W'))
        AND (NOT $has_capital_nouns OR bool_and(known.class IN ('N', 'W'))) AS is_name
    FROM words
    INNER JOIN term_types AS known ON words.type_id = known.type_id
    GROUP BY words.key, words.types, words.count
),

cited AS MATERIALIZED (
    SELECT
        written.* REPLACE (sum(written.count) OVER (PARTITION BY written.key, written.phrase) AS count),
        counted.frequency,
        counted.documents
    FROM written
    INNER JOIN counted ON written.key = counted.key
),

chosen AS MATERIALIZED (
    SELECT * FROM cited
    QUALIFY row_number() OVER (PARTITION BY key ORDER BY count DESC, phrase ASC, word_frequency ASC, is_name ASC) = 1
),

parts AS (
    SELECT
        hash(chosen.codes[starts.first:ends.last]) AS key,
        max(chosen.frequency) AS in_longer
    FROM chosen, range(1, 5) AS starts (first), range(2, 6) AS ends (last)
    WHERE ends.last <= len(chosen.codes) AND ends.last - starts.first BETWEEN 1 AND len(chosen.codes) - 2
    GROUP BY ALL
)

SELECT
    chosen.key,
    chosen.phrase,
    chosen.frequency,
    sqrt(chosen.frequency / chosen.word_frequency) * log2(1 + chosen.documents) AS score,
    if(chosen.is_name, 'name', 'term') AS kind,
    chosen.documents
FROM chosen
LEFT JOIN parts ON chosen.key = parts.key
WHERE coalesce(parts.in_longer, 0) < $whole_share * chosen.frequency
