-- Labels as they are stored. An instance with no id of its own is known by its position.
SELECT
    * REPLACE (
        $corpus::VARCHAR AS corpus,
        if($origin = 'file', folded(target, corpus_folding($corpus)), target) AS target,
        coalesce(id, position::VARCHAR) AS id,
        coalesce(senses, []) AS senses,
        $origin::VARCHAR AS origin
    )
FROM new_labels
ORDER BY position, annotator
