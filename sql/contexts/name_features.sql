-- The hits that look like proper names: capitalised, and right after a word of their sentence. Reads `context_tokens`.
SELECT
    hit,
    'name' AS feature,
    1::FLOAT AS weight
FROM context_tokens
WHERE distance BETWEEN -1 AND 0 AND in_sentence
GROUP BY hit
HAVING bool_or(distance = 0 AND is_capitalised) AND bool_or(distance = -1 AND has_letter(word))
