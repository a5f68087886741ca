-- Each phrase with its counts, the shares of its uses that have some property, and the wording that a dictionary would
-- give it. Reads `frequent`.
WITH counted AS (
    SELECT
        key,
        count(DISTINCT words[1].position) AS frequency,  -- "hand in hand" has two hits
        bool_or(is_name) AS is_name,
        count(DISTINCT document) AS documents,
        count(DISTINCT context) AS contexts,
        count(DISTINCT unit_before) AS kinds_before,
        count(DISTINCT unit_after) AS kinds_after,
        avg((gap > 0)::INTEGER) AS gapped,
        avg((class_before IN ('D', 'S'))::INTEGER) AS after_determiner,
        avg((class_before IN ('N', 'V', 'W'))::INTEGER) AS after_word,
        avg((class_after IN ('N', 'V', 'W'))::INTEGER) AS before_word,
        avg((class_after IN ('', '.', 'C'))::INTEGER) AS at_end,
        avg((run[1] = 'V')::INTEGER) AS verb_first,
        avg((run[1] = 'W')::INTEGER) AS unknown_first,
        avg((lower(words[1].form) != words[1].unit)::INTEGER) AS inflected_first,
        -- Where nouns have capitals, a full word after one is a verb: "Kopf schütteln".
        $has_capital_nouns AND avg(regexp_matches(run, 'N[VW]$')::INTEGER) > 0.5 AS has_verb_last,
        -- There, a full word just before a noun is an adjective, however much its form varies: "vollen Zügen".
        $has_capital_nouns AND avg((run = 'WN')::INTEGER) > 0.5 AS has_adjective_first,
        entropy(lower(words[1].form)) AS first_form_entropy,
        avg((lower(words[-1].form) != words[-1].unit)::INTEGER) AS inflected_last,
        avg((class_after IN ('D', 'S', 'O'))::INTEGER) AS before_object,
        avg(has_capital::INTEGER) AS capitals,
        avg(regexp_matches(run, '[DS]')::INTEGER * (gap = 0)::INTEGER) AS has_determiner,
        avg(ends_with(run, 'P')::INTEGER) AS has_last_preposition,
        avg(regexp_matches(run, '[CG]')::INTEGER) AS has_link,
        histogram(unit_before) FILTER (class_before IN ('N', 'V', 'W')) AS words_before,
        histogram(unit_after) FILTER (class_after IN ('N', 'V', 'W')) AS words_after
    FROM frequent
    GROUP BY key
    HAVING frequency >= $min_count
),

uncapitalised AS (
    SELECT
        * REPLACE (
            if(is_name OR first > 1 OR $has_capital_nouns, wording, lower(wording[1]) || wording[2:]) AS wording
        )
    FROM frequent
),

wordings AS (
    SELECT
        key,
        shape,
        wording,
        count(*) / sum(count(*)) OVER (PARTITION BY key) AS share,
        min(target) AS target,
        bool_or(is_separable) AS is_separable,
        min([w['unit'] FOR w IN words]) AS units,
        max(len([w FOR w IN words IF lower(w['form']) = w['unit']])) AS base_forms
    FROM uncapitalised
    GROUP BY key, shape, wording
),

-- Of the wordings that are not rare, the one with the most words in their base forms: "come to blows".
citations AS (
    SELECT
        *,
        max(share) OVER (PARTITION BY key) AS fixedness
    FROM wordings
    QUALIFY row_number() OVER (PARTITION BY key ORDER BY if(share < 0.1, 1, -base_forms), -share, wording, shape) = 1
)

SELECT
    counted.*,
    citations.* EXCLUDE (key, share, base_forms),
    -- Without tags, a verb shows by varying in form, and by not following a determiner.
    counted.verb_first > 0.5 OR (
        counted.unknown_first > 0.5 AND counted.after_determiner < 0.05 AND counted.first_form_entropy > 0.3
        AND NOT counted.has_adjective_first
    ) AS is_verbal
FROM counted
INNER JOIN citations ON counted.key = citations.key
