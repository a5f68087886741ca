-- The collapsed arcs of a table of tokens (position, head, relation, word) of whole sentences, such as `tokens`.
-- `head` and `dependent` are positions. A preposition is folded into its relation, so "cup of tea" is one arc, prep_of,
-- in Universal Dependencies and in spaCy's English labels alike. The "by" of a passive gives `agent`.
-- Other relations keep their labels, in lower case. Punctuation has no arcs.
CREATE OR REPLACE MACRO dependency_arcs(parsed) AS TABLE
    WITH attached AS NOT MATERIALIZED (
        SELECT
            position,
            head,
            lower(relation) AS relation,
            word
        FROM query_table(parsed)
        WHERE head IS NOT NULL
    ),

    -- spaCy hangs the noun on its preposition.
    governing AS (
        SELECT
            attached.position,
            attached.head,
            if(attached.relation = 'agent', 'agent', 'prep_' || attached.word) AS relation
        FROM attached
        WHERE attached.relation IN ('prep', 'agent', 'dative')
    ),

    -- Universal Dependencies hangs the preposition on its noun.
    marking AS (
        SELECT
            attached.head AS position,
            'prep_' || arg_min(attached.word, attached.position) AS relation
        FROM attached
        WHERE attached.relation = 'case' AND attached.word NOT IN ('''s', '''')
        GROUP BY attached.head
    )

    SELECT
        governing.head,
        attached.position AS dependent,
        governing.relation
    FROM attached
    INNER JOIN governing ON attached.head = governing.position
    WHERE attached.relation IN ('pobj', 'pcomp')
    UNION ALL
    SELECT
        attached.head,
        attached.position AS dependent,
        CASE
            WHEN attached.relation = 'obl:agent' THEN 'agent'
            WHEN marking.relation IS NULL OR attached.relation = 'nmod:poss' THEN attached.relation
            WHEN split_part(attached.relation, ':', 1) IN ('obl', 'nmod') THEN marking.relation
            ELSE attached.relation
        END AS relation
    FROM attached
    LEFT JOIN marking ON attached.position = marking.position
    WHERE
        attached.relation NOT IN ('punct', 'case', 'prep', 'agent', 'pobj', 'pcomp')
        AND NOT (attached.relation = 'dative' AND attached.word IN ('to', 'for'));
