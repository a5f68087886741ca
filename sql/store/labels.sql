-- Labels as they are stored. An instance with no id of its own is known by its position.
SELECT
    $corpus::VARCHAR AS corpus,
    if($origin = 'file', as_word(target, $corpus), target) AS target,
    coalesce(id, position::VARCHAR) AS id,
    document,
    position,
    length,
    coalesce(senses, []) AS senses,
    weights,
    $origin::VARCHAR AS origin,
    source,
    confidence,
    annotator
FROM new_labels
ORDER BY position, annotator
