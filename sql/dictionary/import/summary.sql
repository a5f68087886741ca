-- The size of a dictionary that was read into the file $rows.
WITH languages AS (
    SELECT
        language,
        count(*) AS senses
    FROM read_parquet($rows)
    WHERE language IS NOT NULL
    GROUP BY language
)

SELECT
    count(DISTINCT word) AS words,
    count(*) FILTER (is_sense) AS senses,
    sum(len(examples))::BIGINT AS examples,
    count(*) FILTER (is_sense AND coalesce(definition, name, translations[1].text) IS NULL) AS undefined,
    arg_min(word || coalesce(', at line ' || line, ''), place)
    FILTER (is_sense AND coalesce(definition, name, translations[1].text) IS NULL) AS first_undefined,
    (SELECT coalesce(list(language ORDER BY senses DESC, language ASC), []) FROM languages) AS languages
FROM read_parquet($rows);
