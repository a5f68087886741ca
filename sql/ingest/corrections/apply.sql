-- Give the types in lexicon their standard words and corrected lemmas. `uncorrected` keeps what a changed type had.
-- Reads lexicon, variant_types, dictionary (spelling, lemma), stored_spellings and stored_lemma_corrections.
CREATE OR REPLACE TEMP TABLE lexicon AS
WITH spellings AS (
    SELECT * FROM stored_spellings
    WHERE corpus = $corpus
),

corrections AS (
    SELECT
        coalesce(spellings.word, listed.word) AS word,
        listed.pos,
        -- A correction of the standard spelling wins over one of a variant.
        first(listed.lemma ORDER BY spellings.variant NULLS FIRST) AS lemma
    FROM stored_lemma_corrections AS listed
    LEFT JOIN spellings ON listed.word = spellings.variant
    WHERE listed.corpus = $corpus
    GROUP BY ALL
),

-- The lemmas that each standard spelling has with each tag, the commonest first.
standard_lemmas AS (
    SELECT
        word,
        pos,
        list(lemma ORDER BY frequency DESC, lemma ASC) AS lemmas
    FROM (
        SELECT word, pos, lemma, sum(frequency) AS frequency FROM lexicon  -- noqa: LT09
        WHERE lemma IS NOT NULL AND word IN (SELECT spellings.word FROM spellings)
        GROUP BY ALL
    ) AS counted
    GROUP BY word, pos
),

-- A variant has the lemma of its standard spelling: from the dictionary, or else from the corpus's own annotation.
respelt AS (
    SELECT
        lexicon.type_id,
        coalesce(variant_types.word, lexicon.word) AS word,
        lexicon.pos,
        lexicon.lemma AS old_lemma,
        lexicon.lemma_word AS old_lemma_word,
        CASE
            WHEN lexicon.pos IS NULL AND dictionary.lemma IS NOT NULL THEN dictionary.lemma
            WHEN list_contains(standard_lemmas.lemmas, lexicon.lemma) THEN lexicon.lemma
            ELSE coalesce(standard_lemmas.lemmas[1], lexicon.lemma)
        END AS lemma
    FROM lexicon
    LEFT JOIN variant_types ON lexicon.type_id = variant_types.type_id
    LEFT JOIN dictionary ON variant_types.spelling = dictionary.spelling
    LEFT JOIN standard_lemmas
        ON variant_types.word = standard_lemmas.word AND lexicon.pos IS NOT DISTINCT FROM standard_lemmas.pos
),

lemmatised AS MATERIALIZED (
    SELECT
        respelt.type_id,
        respelt.word,
        coalesce(for_tag.lemma, for_word.lemma, respelt.lemma) AS new_lemma,
        if(new_lemma = respelt.old_lemma, respelt.old_lemma_word, folded(new_lemma, $folding)) AS lemma_word
    FROM respelt
    LEFT JOIN corrections AS for_tag ON respelt.word = for_tag.word AND upper(respelt.pos) = for_tag.pos
    LEFT JOIN corrections AS for_word ON respelt.word = for_word.word AND for_word.pos IS NULL
),

-- A lemma can itself be a variant.
corrected AS (
    SELECT
        lemmatised.type_id,
        lemmatised.word,
        coalesce(with_capitals_of(spellings.standard, lemmatised.new_lemma), lemmatised.new_lemma) AS lemma,
        coalesce(spellings.word, lemmatised.lemma_word, lemmatised.word) AS lemma_word
    FROM lemmatised
    LEFT JOIN spellings ON lemmatised.lemma_word = spellings.variant
)

SELECT
    lexicon.* REPLACE (corrected.word AS word, corrected.lemma AS lemma, corrected.lemma_word AS lemma_word),
    if(
        corrected.word != lexicon.word OR corrected.lemma IS DISTINCT FROM lexicon.lemma,
        struct_pack(word := lexicon.word, lemma := lexicon.lemma, lemma_word := lexicon.lemma_word),
        NULL
    ) AS uncorrected
FROM lexicon
INNER JOIN corrected ON lexicon.type_id = corrected.type_id
