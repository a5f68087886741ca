SELECT
    path_sha256,
    content_sha256
FROM stored_sources
WHERE corpus = $corpus
