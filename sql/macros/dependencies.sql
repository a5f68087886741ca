-- The collapsed arcs of a table of tokens (position, head, relation, word) of whole sentences, such as `tokens`.
-- `head` and `dependent` are positions. A preposition is folded into its relation, so "cup of tea" is one arc, prep_of,
-- in Universal Dependencies, spaCy's English labels and German's TIGER labels alike. One of several words is joined:
-- prep_because_of. TIGER's `nk`, any part of a noun phrase, is told apart by its tag as `det`, `amod` or `nummod`.
-- Where the table has `lemma` or `lemma_word`, a preposition goes by its lemma, unless `pos` makes it a verb form
-- (including). The "by" of a passive gives `agent`. Other relations keep their labels, in lower case. Punctuation has
-- no arcs.
CREATE OR REPLACE MACRO dependency_arcs(parsed) AS TABLE
    WITH labelled AS NOT MATERIALIZED (
        SELECT * REPLACE (lower(relation) AS relation) FROM query_table(parsed)
        WHERE head IS NOT NULL
        UNION ALL BY NAME
        SELECT
            NULL::VARCHAR AS lemma,
            NULL::VARCHAR AS lemma_word,
            NULL::VARCHAR AS pos
        WHERE FALSE
    ),

    attached AS NOT MATERIALIZED (
        SELECT
            * REPLACE (CASE
                WHEN relation NOT IN ('nk', 'mo', 'mnr', 'op', 'pg', 'cvc', 'pd', 'sbp') THEN relation
                WHEN pos IN ('ADP', 'APPR', 'APPRART', 'APPO') THEN if(relation = 'sbp', 'agent', 'prep')
                WHEN relation != 'nk' THEN relation
                WHEN pos IN ('DET', 'ART', 'PDAT', 'PIAT', 'PPOSAT', 'PWAT') THEN 'det'
                WHEN pos IN ('ADJ', 'ADJA') THEN 'amod'
                WHEN pos IN ('NUM', 'CARD') THEN 'nummod'
                ELSE relation
            END AS relation)
        FROM labelled
    ),

    -- The words that prepositional phrases are made of.
    parts AS MATERIALIZED (
        SELECT
            position,
            head,
            relation,
            CASE
                WHEN relation IN ('pobj', 'nk') THEN NULL
                WHEN starts_with(pos, 'V') THEN word
                ELSE coalesce(lemma_word, lower(lemma), word)
            END AS name
        FROM attached
        WHERE
            relation IN ('prep', 'agent', 'dative', 'pobj', 'pcomp', 'case', 'fixed', 'nk', 'cd')
            AND NOT (relation = 'case' AND word IN ('''s', ''''))
    ),

    -- spaCy hangs the noun on its preposition. In "out of", `of` hangs on `out` and has the noun. In "because of",
    -- both `of` and the noun hang on `because`.
    prepositions AS NOT MATERIALIZED (
        SELECT * FROM parts
        WHERE relation IN ('prep', 'agent', 'dative')
    ),

    second_words AS (
        SELECT parts.* FROM parts
        WHERE parts.relation = 'pcomp' AND parts.position = parts.head + 1 AND parts.head IN (
            SELECT nouns.head FROM parts AS nouns
            WHERE nouns.relation = 'pobj'
        )
    ),

    -- TIGER hangs the noun on its preposition too, and the second conjunct on its conjunction.
    folded_nouns AS (
        SELECT nouns.position FROM parts AS nouns
        INNER JOIN prepositions ON nouns.head = prepositions.position
        WHERE nouns.relation = 'nk'
    ),

    conjunctions AS (
        SELECT * FROM parts
        WHERE relation = 'cd'
    ),

    -- Universal Dependencies hangs the preposition on its noun, and further words on either of them.
    cases AS NOT MATERIALIZED (
        SELECT * FROM parts
        WHERE relation = 'case'
    ),

    markers AS (
        SELECT * FROM cases
        UNION ALL
        SELECT parts.* REPLACE (cases.head AS head) FROM parts
        INNER JOIN cases ON parts.head = cases.position
        WHERE parts.relation = 'fixed'
    ),

    marked AS (
        SELECT
            markers.head AS position,
            'prep_' || string_agg(markers.name, '_' ORDER BY markers.position) AS relation
        FROM markers
        GROUP BY markers.head
    )

    SELECT
        coalesce(first_words.head, prepositions.head) AS head,
        objects.position AS dependent,
        if(
            prepositions.relation = 'agent',
            'agent',
            concat_ws('_', 'prep', first_words.name, prepositions.name, second_words.name)
        ) AS relation
    FROM parts AS objects
    INNER JOIN prepositions ON objects.head = prepositions.position
    LEFT JOIN prepositions AS first_words
        ON prepositions.head = first_words.position AND prepositions.position = first_words.position + 1
    LEFT JOIN second_words ON prepositions.position = second_words.head
    WHERE objects.relation IN ('pobj', 'pcomp', 'nk') AND objects.position IS DISTINCT FROM second_words.position
    UNION ALL
    SELECT
        coalesce(conjunctions.head, attached.head) AS head,
        attached.position AS dependent,
        CASE
            WHEN attached.relation = 'obl:agent' THEN 'agent'
            WHEN marked.relation IS NULL OR attached.relation = 'nmod:poss' THEN attached.relation
            WHEN split_part(attached.relation, ':', 1) IN ('obl', 'nmod') THEN marked.relation
            ELSE attached.relation
        END AS relation
    FROM attached
    LEFT JOIN marked ON attached.position = marked.position
    LEFT JOIN conjunctions ON attached.head = conjunctions.position
    ANTI JOIN markers ON attached.position = markers.position
    ANTI JOIN folded_nouns ON attached.position = folded_nouns.position
    WHERE
        attached.relation NOT IN ('punct', 'case', 'prep', 'agent', 'pobj', 'pcomp')
        AND NOT (attached.relation = 'dative' AND attached.word IN ('to', 'for'));
