-- A corpus's table of types, sorted by word so that a look-up reads one row group. Reads lexicon.
SELECT * FROM lexicon
ORDER BY word, type_id
