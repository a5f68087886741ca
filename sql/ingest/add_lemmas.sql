-- Fill in the missing lemmas of lexicon. Reads unlemmatised and dictionary (spelling, lemma).
UPDATE lexicon SET lemma = dictionary.lemma, lemma_word = folded(dictionary.lemma, $folding)
FROM unlemmatised
INNER JOIN dictionary ON unlemmatised.spelling = dictionary.spelling
WHERE lexicon.type_id = unlemmatised.type_id
