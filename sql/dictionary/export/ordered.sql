-- The rows of the imported dictionary $dictionary, with each entry's together, and subentries after their main entry.
-- `main_entry` is NULL unless it names an entry that is no subentry itself.
WITH entry_places AS (
    SELECT
        word,
        entry,
        language,
        min(place) AS first_place,
        min(main_entry) AS main_entry
    FROM stored_dictionary_senses
    WHERE dictionary = $dictionary
    GROUP BY word, entry, language
),

main_places AS (
    SELECT
        entry,
        min(first_place) AS first_place
    FROM entry_places
    WHERE main_entry IS NULL
    GROUP BY entry
)

SELECT senses.* REPLACE (main_places.entry AS main_entry)
FROM stored_dictionary_senses AS senses
INNER JOIN entry_places
    ON
        senses.word = entry_places.word AND senses.entry = entry_places.entry
        AND senses.language IS NOT DISTINCT FROM entry_places.language
LEFT JOIN main_places ON entry_places.main_entry = main_places.entry
WHERE senses.dictionary = $dictionary
ORDER BY
    coalesce(main_places.first_place, entry_places.first_place),
    main_places.entry IS NOT NULL,
    entry_places.first_place,
    senses.place;
