-- The types whose word is an accepted variant, each with its standard spelling in the capitals of its form.
-- Reads lexicon and stored_spellings.
CREATE OR REPLACE TEMP TABLE variant_types AS
SELECT
    lexicon.type_id,
    spellings.word,
    with_capitals_of(spellings.standard, lexicon.form) AS spelling
FROM lexicon
INNER JOIN stored_spellings AS spellings ON lexicon.word = spellings.variant AND spellings.corpus = $corpus;

-- The spellings to look up in a dictionary.
SELECT DISTINCT spelling FROM variant_types
WHERE $is_lemmatised
