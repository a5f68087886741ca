-- One origin's labels, with the id of each sense in place of its name. Reads working_labels.
SELECT * REPLACE (list_extract($ids::VARCHAR[], list_position($names::VARCHAR[], sense)) AS sense)
FROM working_labels
WHERE origin = $origin
