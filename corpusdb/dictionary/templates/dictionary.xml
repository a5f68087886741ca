{% macro details_of(thing) %}
{% for kind, text in thing.details.items() %}
{% if kind == "frequency" %}
  <usg type="frequency" subtype="corpus">{{ text }}</usg>
{% else %}
  <note{{ {"type": none if kind == "note" and thing.word is defined else kind}|xmlattr }}>{{ text }}</note>
{% endif %}
{% endfor %}
{% endmacro %}

{%- macro sense_element(number, sense) %}
<sense xml:id="{{ sense.id|unique_id|xml_id }}" n="{{ number }}">
{% for kind, texts in [("pos", [sense.pos]), ("construction", sense.patterns), ("collocate", sense.collocates)] %}
{% for text in texts if text %}
  <gramGrp><gram type="{{ kind }}">{{ text }}</gram></gramGrp>
{% endfor %}
{% endfor %}
{% if sense.name %}
  <usg type="hint">{{ sense.name }}</usg>
{% endif %}
{% for label in sense.labels %}
  <usg type="hint" subtype="label">{{ label }}</usg>
{% endfor %}
{% if sense.definition %}
  <def>{{ sense.definition }}</def>
{% endif %}
{% for each in sense.translations %}
  <cit type="translationEquivalent" xml:lang="{{ each.language|language_tag }}"><form><orth>{{ each.text }}</orth></form></cit>
{% endfor %}
{% for example in sense.examples %}
  <cit type="example">
    <quote>{{ example.text }}</quote>
{% if example.citation %}
    <bibl>
      {%- for tag, text in example|citation_parts %}{% if tag %}<{{ tag }}>{{ text }}</{{ tag }}>{% else %}{{ text }}{% endif %}{% endfor %}
      {%- if example.url %} <idno type="URL">{{ example.url }}</idno>{% endif -%}
    </bibl>
{% endif %}
  </cit>
{% endfor %}
{% for word in sense.synonyms %}
  <xr type="synonymy"><ref type="entry">{{ word }}</ref></xr>
{% endfor %}
{% if sense.note %}
  <note>{{ sense.note }}</note>
{% endif %}
{{ details_of(sense) -}}
{% for below, subsense in sense.subsenses|numbered(number) %}
{{ sense_element(below, subsense)|indent(2, first=true) }}
{% endfor %}
</sense>
{%- endmacro %}

{%- macro entry_element(entry, subentries=[]) %}
<entry xml:id="{{ entry.id|unique_id|xml_id }}" xml:lang="{{ entry.language|language_tag }}" type="{{ 'relatedEntry' if entry.main_entry else 'mainEntry' }}">
  <form type="lemma"><orth>{{ entry.word }}</orth></form>
{% if entry.homograph %}
  <lbl type="homNum">{{ entry.homograph }}</lbl>
{% endif %}
{{ details_of(entry) -}}
{% for number, sense in entry.senses|numbered %}
{{ sense_element(number, sense)|indent(2, first=true) }}
{% endfor %}
{% for subentry in subentries %}
{{ entry_element(subentry)|indent(2, first=true) }}
{% endfor %}
</entry>
{%- endmacro -%}

<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0" type="lex-0">
  <teiHeader>
    <fileDesc>
      <titleStmt>
        <title type="full">{{ title.text }}</title>
      </titleStmt>
      <publicationStmt>
        <publisher>Unpublished</publisher>
        <availability>
          <licence>Quotations and imported definitions are subject to the licences of their sources.</licence>
        </availability>
      </publicationStmt>
    </fileDesc>
    <profileDesc>
      <langUsage>
        <language ident="{{ title.language|language_tag }}" role="objectLanguage"/>
      </langUsage>
    </profileDesc>
  </teiHeader>
  <text>
    <body>
{% for family in families %}
{{ entry_element(family[0], family[1:])|indent(6, first=true) }}
{% endfor %}
    </body>
  </text>
</TEI>
