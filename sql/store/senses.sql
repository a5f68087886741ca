-- A target's senses as they are stored. Reads new_senses.
SELECT
    $corpus::VARCHAR AS corpus,
    $target::VARCHAR AS target,
    id::VARCHAR AS id,
    name::VARCHAR AS name,
    number::INTEGER AS number,
    definition::VARCHAR AS definition,
    parent::VARCHAR AS parent,
    stability::DOUBLE AS stability,
    substitutes::VARCHAR[] AS substitutes
FROM new_senses
ORDER BY number
