-- Each word's keyness. Reads `paired`: its counts on both sides, and the results of the test across documents.
WITH totalled AS (
    SELECT
        *,
        observed + reference_observed AS both_observed,
        $size::BIGINT + $reference_size AS total
    FROM paired
)

SELECT
    word,
    observed,
    expected_count($size, both_observed, total) AS expected,
    reference_observed,
    expected_count($reference_size, both_observed, total) AS reference_expected,
    log_likelihood(observed, $size, both_observed, total) AS log_likelihood,
    log_ratio(observed, $size, reference_observed, $reference_size) AS log_ratio,
    (1e6 * observed / $size + $smoothing) / (1e6 * reference_observed / $reference_size + $smoothing) AS simple_maths,
    documents,
    dp,
    log_ratio_low,
    log_ratio_high,
    p_value,
    q_value
FROM totalled
ORDER BY
    if($measure = 'p-value', round(z, 6), 0) DESC,
    CASE $measure
        WHEN 'log-ratio' THEN log_ratio
        WHEN 'simple-maths' THEN simple_maths
        ELSE sign(observed - expected) * log_likelihood
    END DESC,
    word ASC
