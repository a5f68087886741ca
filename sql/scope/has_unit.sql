SELECT count(lemma) > 0 AND ($unit = 'lemma' OR count(pos) > 0) AS has_unit FROM scope_types
