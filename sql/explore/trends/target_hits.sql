-- A target's occurrences, with their saved senses if $by_sense. Reads `hits`.
SELECT
    $target::VARCHAR AS target,
    if($by_sense, instances.sense, NULL) AS sense,
    hits.sentence
FROM hits
LEFT JOIN instances ON hits.position = instances.position AND instances.corpus = $corpus AND instances.target = $target
