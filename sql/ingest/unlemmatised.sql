-- The types that have no lemma, spelt as a dictionary would spell them. Reads lexicon.
CREATE OR REPLACE TEMP TABLE unlemmatised AS
SELECT
    type_id,
    spelt(if(contains(form, chr(10)) AND word != folded(form, $folding), unbroken(form, '-'), form), $folding)
        AS spelling
FROM lexicon
WHERE lemma IS NULL;

-- The spellings to look up.
SELECT DISTINCT spelling FROM unlemmatised
