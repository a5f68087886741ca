-- Each hit with the tokens around it in its sentence, as a list, and their classes as a string. The hit is one item of
-- both, number `centre`. Reads `nearby`, which has a row for each token, and `arcs`, if the corpus is parsed.
WITH nearby_types AS (
    SELECT DISTINCT * EXCLUDE (hit, position, distance) FROM nearby
),

marked AS (
    SELECT
        nearby.hit,
        nearby.position,
        nearby.distance,
        arcs.head,
        types.is_capital,
        CASE
            WHEN arcs.relation IN ('prt', 'compound:prt', 'svp') THEN 'U'
            WHEN $has_capital_nouns AND types.is_capital AND types.class = 'W' THEN 'N'
            ELSE types.class
        END AS class,
        if(types.class = 'S', coalesce($possessive::VARCHAR, types.form), types.form) AS form,
        CASE
            WHEN types.class = 'S' THEN coalesce($possessive::VARCHAR, types.unit)
            WHEN types.class = '#' THEN '#'
            ELSE types.unit
        END AS unit
    FROM nearby
    INNER JOIN classified('nearby_types') AS types ON nearby.type_id = types.type_id
    LEFT JOIN arcs ON nearby.position = arcs.position
),

items AS (
    SELECT * FROM marked
    WHERE distance != 0
    UNION ALL BY NAME
    SELECT
        hit,
        min(position) AS position,
        0 AS distance,
        arg_max(head, position) AS head,
        bool_and(is_capital) AS is_capital,
        if(count(*) = 1, min(class), 'W') AS class,
        string_agg(form, ' ' ORDER BY position) AS form,
        coalesce($target::VARCHAR, string_agg(unit, ' ' ORDER BY position)) AS unit
    FROM marked
    WHERE distance = 0
    GROUP BY hit
),

lists AS (
    SELECT
        hit,
        1 - min(distance) AS centre,
        list_sort(list(struct_pack(position, class, unit, form, head, is_capital))) AS tokens
    FROM items
    GROUP BY hit
),

spelt AS (
    SELECT
        *,
        array_to_string([token['class'] FOR token IN tokens], '') AS plain
    FROM lists
)

SELECT
    hit,
    centre,
    tokens,
    -- A preposition that ends its clause is a particle: "kam gestern an", "turn it on". U may stand far from its verb.
    if(
        $has_separable_verbs,
        regexp_replace(plain, '[PT]([.C]|$)', 'U\1', 'g'),
        regexp_replace(plain, 'OP([.C]|$)', 'OT\1', 'g')
    ) AS classes,
    -- Lines that repeat a formula, with other numbers at most, are one context.
    hash([token['unit'] FOR token IN tokens[greatest(centre - 4, 1):centre + 3]]) AS context
FROM spelt
