-- Common words that have no entry, from the commonest. Reads headword_senses and scope_types.
-- Names, stop words, and words whose lemma or whose written form is a headword are left out.
WITH unknown AS (
    SELECT
        form,
        frequency,
        coalesce(lemma_word, word) AS unit
    FROM scope_types
    WHERE
        word NOT IN (SELECT headword_senses.headword FROM headword_senses)
        AND unit NOT IN (SELECT headword_senses.headword FROM headword_senses)
        AND NOT list_has_any($stop_words::VARCHAR[], [word, unit])
        AND regexp_full_match(word, '\pL[\pL\pM-]*\pL\pM*|\p{Han}')
        AND coalesce(pos, '') NOT IN ('PROPN', 'NE', 'NNP')
)

SELECT
    unit AS word,
    sum(frequency)::BIGINT AS instances
FROM unknown
GROUP BY unit
HAVING
    instances >= $min_count
    AND ($capitalises_nouns OR 2 * sum(if(regexp_matches(form, '^\p{Lu}'), frequency, 0)) <= instances)
ORDER BY instances DESC, word ASC
