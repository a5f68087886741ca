SELECT type_id FROM stored_types
WHERE corpus = getvariable('chosen_corpus') AND if($attribute = 'pos', pos, lemma) IS NOT NULL
LIMIT 1
