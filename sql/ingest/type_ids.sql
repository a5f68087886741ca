SELECT
    local_id,
    type_id,
    word_id
FROM known_types
WHERE type_id IS NOT NULL
UNION ALL
SELECT
    local_id,
    type_id,
    word_id
FROM new_types
ORDER BY local_id
