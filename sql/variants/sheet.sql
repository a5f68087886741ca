-- The proposals as the user sees them. The score is the number of uses that a row can be expected to join to the rest.
-- Reads chosen and words.
WITH spelt_out AS (
    SELECT
        *,
        -- A letter that is added or dropped is shown beside the one before it, as in th → t, or else the one after.
        if(one_letters = '', trim(letter_before), '') AS head,
        if(one_letters = '' AND letter_before = ' ', letter_after, '') AS tail,
        if(variant = one, one_letters, other_letters) AS old_letters,
        if(variant = one, other_letters, one_letters) AS new_letters
    FROM chosen
)

SELECT
    variant.form AS variant,
    standard.form AS standard,
    round(pair.confidence * least(variant.frequency, standard.frequency), 1) AS score,
    round(pair.confidence, 2) AS confidence,
    pair.head || pair.old_letters || pair.tail || ' → ' || pair.head || pair.new_letters || pair.tail AS correspondence,
    variant.frequency AS variant_frequency,
    standard.frequency AS standard_frequency,
    pair.shared_documents
FROM spelt_out AS pair
INNER JOIN words AS variant ON pair.variant = variant.number
INNER JOIN words AS standard ON pair.standard = standard.number
ORDER BY score DESC, variant.number ASC
