-- For each sampled occurrence, the features that decide whether its sentence makes a good dictionary example.
-- Reads example_sentences, example_tokens, telling_words and vocabulary.
WITH around AS (
    SELECT
        *,
        distance = 0 AND has_letter(word) AS is_word,
        position = min(position) FILTER (is_word) OVER (PARTITION BY hit) AS is_first
    FROM example_tokens
)

SELECT
    sentence.*,
    string_agg(around.form || around.space_after, '' ORDER BY around.position) FILTER (around.distance = 0) AS raw,
    string_agg(around.form, '' ORDER BY around.position) FILTER (around.distance < 0) AS preceding,
    list(around.word ORDER BY around.position) FILTER (around.is_word) AS words,
    count(*) FILTER (around.is_word AND vocabulary.frequency < $rare_below) AS rare_words,
    count(*) FILTER (
        around.distance = 0 AND NOT around.is_first AND around.position != sentence.target_position
        AND regexp_matches(around.form, if($capitalises_nouns, '\d', '^\p{Lu}|\d'))
    ) AS names_and_numbers,
    bool_or(around.position = sentence.target_position AND NOT around.is_first AND around.form != lower(around.form))
        AS is_capitalised,
    count(*) FILTER (around.is_word AND list_contains($anaphors, around.word)) AS anaphors,
    -- With no tags, function words are the sign of running text.
    coalesce(
        bool_or(regexp_matches(around.pos, '(?i)^(V|AUX|MD)')) FILTER (around.is_word),
        len($stop_words) = 0 OR count(*) FILTER (around.is_word AND list_contains($stop_words, around.word)) >= 3
    ) AS is_clause,
    coalesce(sum((1 / sqrt(telling.place))::DECIMAL(9, 6)) FILTER (around.is_word), 0) AS evidence
FROM example_sentences AS sentence
INNER JOIN around ON sentence.hit = around.hit
LEFT JOIN vocabulary ON around.word = vocabulary.word AND vocabulary.corpus = $corpus
LEFT JOIN telling_words AS telling ON sentence.sense IS NOT DISTINCT FROM telling.sense AND around.word = telling.word
GROUP BY ALL
HAVING bool_or(around.is_word)
