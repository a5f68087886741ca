SELECT
    format('Space {}: {}, {:,} words x {:,} features', space, kind, words, features)
    || coalesce(', from ' || corpus, '')
    || if(is_stale, ' (older than its corpus).', '.') AS note
FROM spaces
