-- Score and rank the collocates in the table `words`. Stop words and punctuation count in the totals, so leaving them
-- out of the list changes no score. A sense or a group has few hits, so words seen in one document, or once, rank last.
WITH counted AS (
    SELECT
        *,
        sum(observed) OVER ()::BIGINT AS row_total,
        $total::BIGINT AS total,
        if($unit = 'lemma-pos', regexp_replace(word, '/[^/]*$', ''), word) AS untagged
    FROM words
)

SELECT
    word,
    frequency,
    observed,
    expected,
    log_dice,
    log_likelihood,
    pmi,
    t_score,
    lines,
    documents
FROM with_measures('counted')
WHERE
    observed >= $min_count
    AND ($below_chance OR observed > expected)
    AND documents >= $min_documents
    AND has_letter(untagged)
    AND untagged NOT IN (SELECT as_word(unnest($stop_words::VARCHAR[])))
ORDER BY
    $has_few_hits AND documents = 1 ASC,
    $has_few_hits AND observed = 1 ASC,
    CASE $measure
        WHEN 'log-dice' THEN log_dice
        WHEN 'log-likelihood' THEN sign(observed - expected) * log_likelihood
        WHEN 'pmi' THEN pmi
        WHEN 't-score' THEN t_score
    END DESC,
    word ASC
LIMIT $size
