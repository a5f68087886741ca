-- Score and rank the collocates in the table `words`. Stop words and punctuation count in the totals, so leaving them
-- out of the list changes no score. A sense has few hits, so a word seen with it in one document, or once, ranks last.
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
    documents
FROM with_measures('counted')
WHERE
    observed >= $min_count
    AND documents >= $min_documents
    AND has_letter(untagged)
    AND untagged NOT IN (SELECT as_word(unnest($stop_words::VARCHAR[])))
ORDER BY
    $is_sense AND documents = 1 ASC,
    $is_sense AND observed = 1 ASC,
    CASE $measure
        WHEN 'log-dice' THEN log_dice
        WHEN 'log-likelihood' THEN sign(observed - expected) * log_likelihood
        WHEN 'pmi' THEN pmi
        WHEN 't-score' THEN t_score
    END DESC,
    word ASC
LIMIT $size
