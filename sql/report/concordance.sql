SELECT
    sampled.position,
    sampled.length,
    sampled.document,
    sampled.draw,
    sampled.sense,
    shown."left",
    shown.match,
    shown."right",
    -- A title, where the documents have one, says more than a name.
    coalesce(to_json(documents) ->> 'title', documents.name, documents.source) AS source
FROM sampled
INNER JOIN lines_around('sampled', $size) AS shown ON sampled.hit = shown.hit
INNER JOIN documents ON sampled.document = documents.document
ORDER BY sampled.position
