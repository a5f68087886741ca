-- Sentences to quote, best first in each sense, after GDEX (Kilgarriff et al. 2008). The score is a product of factors
-- from 0 to 1. Reads example_features and sense_sizes.
WITH judged AS (
    SELECT
        *,
        regexp_replace(raw, '[\pZ\p{Cc}]+$', '') AS text,
        -- It starts with a capital, where its script has them, and was not cut at an abbreviation or an initial.
        regexp_matches(text, '(?s)^["“„«»‘‚''¿¡]?[\p{Lu}\p{Lo}].*[.!?。！？।؟]["”“«»’‘'']?$')
        AND NOT regexp_matches(text, '(^|[\s.])(\p{Lu}\p{Ll}?|vs|etc|e\.g|i\.e|\.|\d\d?)\.$')
        AND NOT regexp_matches(coalesce(preceding, ''), '^\p{Lu}\p{Ll}?\.$|[,;]$') AS is_whole,
        -- Brackets, addresses, markup, and the gaps that removed markup leaves.
        regexp_matches(text, '[()\[\]{}_*#@/\\\p{Sm}]|www\.|\.\.\.|…|\S  +\S|\s[,.?]|\pL\.\pL|--')
        OR coalesce(regexp_matches(text, $gap::VARCHAR), false) AS is_noisy,
        list_has_any($openers::VARCHAR[], [words[1], words[1] || ' ' || words[2]]) AS leans_back,
        regexp_extract_all(text, $definite::VARCHAR, 1) AS definites,
        len(regexp_extract_all(text, '["“”„«»]')) AS quotes,
        len(regexp_extract_all(text, ',')) + 3 * len(regexp_extract_all(text, '[;:–—]')) AS breaks
    FROM example_features
),

merits AS (
    SELECT
        *,
        if(is_whole, 1, 0.1) * if(is_clause, 1, 0.3) * if(is_noisy, 0.3, 1) * if(leans_back, 0.4, 1)
        * if(quotes % 2 = 1, 0.1, 0.8 ** (quotes / 2))
        * exp(-greatest(10 - len(words), 0) / 4 - greatest(len(words) - 25, 0) / 8)
        * 0.8 ** coalesce(len(definites) - list_count(definites), 0)
        * 0.6 ** anaphors * 0.85 ** rare_words * 0.93 ** names_and_numbers * 0.9 ** greatest(breaks - 1, 0)
        -- A model may have chosen the sense by the surrounding text, so the sentence itself must show it.
        * (1 - if(is_trusted, 0.4, 0.9) * exp(-2 * evidence)) * (0.05 + 0.95 * coalesce(confidence, 1) ** 2)
        * if(is_outlier, 0.1, 1)
        * if(is_capitalised AND avg(is_capitalised::INTEGER) OVER (PARTITION BY sense) < 0.75, 0.3, 1) AS merit
    FROM judged
),

scored AS (
    SELECT
        *,
        -- An entry should not quote one document again and again.
        row_number() OVER (PARTITION BY sense, document ORDER BY merit DESC, hit ASC) - 1 AS better_in_document,
        merit * 0.9 ** least(better_in_document, 3) AS score
    FROM merits
)

SELECT scored.* REPLACE (round(scored.score, 4) AS score) FROM scored
LEFT JOIN sense_sizes ON scored.sense = sense_sizes.sense
QUALIFY row_number() OVER (PARTITION BY scored.sense ORDER BY scored.score DESC, scored.hit ASC) <= $candidates
ORDER BY sense_sizes.place ASC, scored.score DESC, scored.hit ASC
