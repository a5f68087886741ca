-- Sorted by word, so that looking one up reads one row group.
SELECT * FROM counted_types
ORDER BY word, type_id
