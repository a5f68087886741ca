-- Stop words and punctuation count in the totals, so leaving them out of the list changes no score.
WITH units AS MATERIALIZED (
    SELECT
        type_id,
        frequency,
        if($unit = 'lemma-pos', as_label(lemma_word, pos), unit_word($unit, word, lemma_word)) AS word
    FROM scope_types
),

counted AS (
    SELECT
        *,
        if($unit = 'lemma-pos', regexp_replace(word, '/[^/]*$', ''), word) AS untagged
    FROM pairs_around('hits', 'segments', 'units', $left_size, $right_size)
)

SELECT
    word,
    frequency,
    observed,
    expected,
    log_dice,
    log_likelihood,
    pmi,
    t_score
FROM with_measures('counted')
WHERE
    observed >= $min_count
    AND has_letter(untagged)
    AND untagged NOT IN (SELECT as_word(unnest($stop_words::VARCHAR[])))
ORDER BY
    CASE $measure
        WHEN 'log-dice' THEN log_dice
        WHEN 'log-likelihood' THEN sign(observed - expected) * log_likelihood
        WHEN 'pmi' THEN pmi
        WHEN 't-score' THEN t_score
    END DESC,
    word ASC
