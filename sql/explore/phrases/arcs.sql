-- The head and relation of each token in `nearby`, if the corpus is parsed. A root's head is -1.
SELECT
    position,
    coalesce(position + head_offset, -1) AS head,
    lower(relation) AS relation
FROM stored_tokens
WHERE $is_parsed AND position IN (SELECT nearby.position FROM nearby)
