-- The evidence that each candidate is a phrase, as numbers that scores.sql weighs. Fragments are left out.
-- Reads `candidates`, `frequent` and scope_types. Each hit stands for $rate hits, which is over 1 in a sample.
-- in_longer is the share of a phrase's contexts that lie in one longer phrase, and of_shorter is the share that it
-- takes of a shorter one's.
WITH nested AS MATERIALIZED (
    SELECT
        part.key AS part,
        whole.key AS whole,
        count(DISTINCT part.context) AS contexts
    FROM frequent AS part
    INNER JOIN frequent AS whole ON part.hit = whole.hit
    WHERE
        len(part.words) < len(whole.words)
        AND list_has_all([w['position'] FOR w IN whole.words], [w['position'] FOR w IN part.words])
    GROUP BY ALL
),

shares AS MATERIALIZED (
    SELECT
        nested.* EXCLUDE (contexts),
        nested.contexts / candidates.contexts AS share
    FROM nested
    INNER JOIN candidates ON nested.part = candidates.key
),

-- The other words of each phrase, and its spellings as one word: blowup, blow-up.
sought AS MATERIALIZED (
    SELECT
        key,
        unnest([other FOR other IN units IF other != target]) AS unit,
        FALSE AS is_joined
    FROM candidates
    UNION
    SELECT
        key,
        unnest([replace(key, ' ', ''), replace(key, ' ', '-'), lower(replace(wording, ' ', '-'))]) AS unit,
        TRUE AS is_joined
    FROM candidates
),

frequencies AS (
    SELECT
        unnest(list_distinct([word, lemma_word])) AS unit,
        frequency
    FROM scope_types
    WHERE word IN (SELECT sought.unit FROM sought) OR lemma_word IN (SELECT sought.unit FROM sought)
),

totals AS (
    SELECT
        unit,
        sum(frequency) AS frequency
    FROM frequencies
    GROUP BY unit
),

looked_up AS (
    SELECT
        sought.key,
        min(totals.frequency) FILTER (NOT sought.is_joined) AS rarest,
        sum(totals.frequency) FILTER (sought.is_joined) AS joined
    FROM sought
    INNER JOIN totals ON sought.unit = totals.unit
    GROUP BY sought.key
),

gathered AS (
    SELECT
        candidates.*,
        candidates.frequency * $rate AS in_corpus,
        greatest(coalesce(looked_up.rarest, $hits), in_corpus) AS partner_frequency,
        coalesce(looked_up.joined, 0) AS joined,
        (
            SELECT coalesce(max(shares.share), 0) FROM shares
            WHERE shares.part = candidates.key
        ) AS in_longer,
        (
            SELECT coalesce(min(shares.share), 1) FROM shares
            WHERE shares.whole = candidates.key
        ) AS of_shorter,
        coalesce(list_max(map_values(candidates.words_before) || map_values(candidates.words_after)), 0)
        / candidates.frequency AS beside_one_word
    FROM candidates
    LEFT JOIN looked_up ON candidates.key = looked_up.key
)

SELECT
    key,
    CASE
        WHEN is_name OR is_separable THEN wording
        WHEN has_verb_last THEN with_last_word(units[-1], wording)
        WHEN is_verbal THEN with_first_word(units[1], wording)
        ELSE wording
    END AS phrase,
    CASE
        WHEN is_name THEN 'name'
        WHEN shape IN ('particle', 'preposition') THEN 'phrasal verb'
        WHEN has_verb_last OR (shape = 'compound' AND is_verbal) THEN 'idiom'
        ELSE shape
    END AS kind,
    if(shape IN ('compound', 'idiom') AND is_verbal, 'verbal', shape) AS shape,
    frequency,
    documents,
    gapped,
    {
        'constant': 1,
        'spread': ln(least(documents, contexts)),
        'repeats': ln(frequency / least(documents, contexts)),
        'pmi': ln(in_corpus / expected_count($hits, partner_frequency, $tokens)),
        'larger_share': ln(in_corpus / least($hits, partner_frequency)),
        'partner_share': ln(in_corpus / partner_frequency),
        'target_share': ln(in_corpus / $hits),
        'joined': ln(1 + 20 * least(joined / in_corpus, 1)),
        'length': len(units) - 2,
        'in_longer': in_longer,
        'of_shorter': ln(of_shorter),
        'beside_one_word': beside_one_word,
        'variety_before': ln((kinds_before + 1) / (contexts + 1)),
        'variety_after': ln((kinds_after + 1) / (contexts + 1)),
        'fixedness': fixedness,
        'after_determiner': after_determiner,
        'after_word': after_word,
        'before_word': before_word,
        'inflected_first': inflected_first,
        'inflected_last': inflected_last,
        'before_object': before_object,
        'has_determiner': has_determiner,
        'has_last_preposition': has_last_preposition,
        'has_link': has_link,
        'at_end': at_end,
        'capitals': if($has_capital_nouns, 0, capitals),
        'has_gaps': sqrt(gapped)
    } AS features
FROM gathered
WHERE
    in_longer < $whole_share
    -- What is as long as its shape allows may be a fragment of something that is no candidate.
    AND (beside_one_word < $whole_share OR len(units) < if(shape = 'compound', 3, 5))
    -- A noun with its preposition, as in "line of", is grammar and no phrase. Without lemmas, no form varies.
    AND (shape != 'preposition' OR is_verbal OR (NOT $has_lemmas AND after_determiner < 0.05))
