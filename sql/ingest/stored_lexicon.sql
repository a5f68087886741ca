-- A corpus's types as the table `lexicon`. `afresh` forgets dictionary lemmas, which come with no tag.
-- Reads old_types.
CREATE TEMP TABLE lexicon AS
SELECT * REPLACE (if($afresh AND pos IS NULL, NULL, lemma) AS lemma) FROM old_types
