-- `candidates` now holds the reference. With $is_rest it is a whole corpus, from which the focus is taken away.
WITH reference AS (
    SELECT
        as_label(word, pos) AS word,
        sum(frequency)::BIGINT AS frequency
    FROM candidates
    GROUP BY ALL
),

paired AS (
    SELECT
        coalesce(focus.word, reference.word) AS word,
        coalesce(focus.frequency, 0) AS observed,
        coalesce(reference.frequency, 0) - if($is_rest, coalesce(focus.frequency, 0), 0) AS reference_observed,
        $size::BIGINT + $reference_size AS total
    FROM focus
    FULL JOIN reference ON focus.word = reference.word
),

scored AS (
    SELECT
        word,
        observed,
        expected_count($size, observed + reference_observed, total) AS expected,
        reference_observed,
        expected_count($reference_size, observed + reference_observed, total) AS reference_expected,
        log_likelihood(observed, $size, observed + reference_observed, total) AS log_likelihood,
        log_ratio(observed, $size, reference_observed, $reference_size) AS log_ratio
    FROM paired
    WHERE observed + reference_observed >= $min_count
)

SELECT * FROM scored
ORDER BY if($measure = 'log-ratio', log_ratio, sign(observed - expected) * log_likelihood) DESC, word ASC
