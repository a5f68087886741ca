-- A row for each sense of an imported dictionary. `number` is its place among the senses of its word.
-- A sense that the dictionary explains only by a short name or by translations has those as its `definition`.
CREATE OR REPLACE VIEW dictionary_senses AS
SELECT
    dictionary,
    word,
    sense,
    number,
    coalesce(
        definition,
        nullif(concat_ws(': ', name, nullif(array_to_string([each['text'] FOR each IN translations], '; '), '')), '')
    ) AS definition,
    pos,
    word_class,
    parent,
    name,
    labels,
    note,
    [each['text'] FOR each IN examples] AS examples,
    synonyms,
    translations,
    language,
    entry,
    homograph,
    main_entry,
    details
FROM stored_dictionary_senses
WHERE sense IS NOT NULL;
