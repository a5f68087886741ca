SELECT pos FROM stored_types
WHERE corpus = getvariable('chosen_corpus') AND pos IS NOT NULL
LIMIT 1
