-- The occurrences, where collocates and sketches look for them.
SELECT * FROM occurrences
