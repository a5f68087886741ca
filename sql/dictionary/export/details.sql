-- The kinds of details that the senses and the entries of the imported dictionary $dictionary have.
SELECT
    list_sort(list_distinct(flatten(list(DISTINCT map_keys(details))))) AS details,
    list_sort(list_distinct(flatten(list(DISTINCT map_keys(entry_details))))) AS entry_details
FROM stored_dictionary_senses
WHERE dictionary = $dictionary;
