-- The index of the tokens in the table renumbered.
SELECT
    stored_types.word_id,
    renumbered.type_id,
    renumbered.position
FROM renumbered
INNER JOIN stored_types ON renumbered.type_id = stored_types.type_id
ORDER BY ALL
