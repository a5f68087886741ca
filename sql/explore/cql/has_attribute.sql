SELECT EXISTS(
    SELECT * FROM stored_types
    WHERE corpus = getvariable('chosen_corpus') AND if($attribute = 'pos', pos, lemma) IS NOT NULL
) AS has_attribute
