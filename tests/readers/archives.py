"""Small files in the formats of libraries and language archives."""


def _strings(text):
    return "<SP/>".join(f'<String CONTENT="{word}"/>' for word in text.split())


def _region(name, kind, *lines):
    own = "".join(f"<TextLine><TextEquiv><Unicode>{line}</Unicode></TextEquiv></TextLine>" for line in lines)
    return f'<TextRegion id="{name}" type="{kind}">{own}<TextEquiv><Unicode>{" ".join(lines)}</Unicode></TextEquiv></TextRegion>'


def _tier(attributes, *annotations):
    own = (
        f"<ANNOTATION><{kind}_ANNOTATION {ids}><ANNOTATION_VALUE>{text}</ANNOTATION_VALUE></{kind}_ANNOTATION></ANNOTATION>"
        for kind, ids, text in annotations
    )
    return f"<TIER {attributes}>{''.join(own)}</TIER>"


ALTO = f"""<alto><Tags><OtherTag ID="d" LABEL="DropCapitalZone"/></Tags><Layout><Page>
<TopMargin><TextBlock><TextLine>{_strings("Herons 12")}</TextLine></TextBlock></TopMargin><PrintSpace>
<TextBlock TAGREFS="d"><TextLine>{_strings("W")}</TextLine></TextBlock>
<TextBlock><TextLine>{_strings("inter came to the old mill")}<String CONTENT="1" STYLE="superscript"/></TextLine>
<TextLine>{_strings("and the weir. The white heron waited pa")}<HYP CONTENT="-"/></TextLine></TextBlock>
<TextBlock><TextLine>{_strings("tiently in the 19th year.")}</TextLine></TextBlock>
<ComposedBlock TYPE="footnote"><TextBlock><TextLine>{_strings("1 A note.")}</TextLine></TextBlock></ComposedBlock>
</PrintSpace></Page></Layout></alto>"""
PAGE = f"""<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"><Page><ReadingOrder><OrderedGroup>
<RegionRefIndexed index="10" regionRef="c"/><RegionRefIndexed index="1" regionRef="a"/><RegionRefIndexed index="2" regionRef="b"/>
</OrderedGroup></ReadingOrder>{_region("h", "header", "Herons")}{_region("c", "paragraph", "The white heron waited pa-", "tiently in the 19th year.")}
{_region("b", "paragraph", "inter came to the old mill¹", "and the weir.")}{_region("a", "drop-capital", "W")}{_region("n", "footnote", "1 A note.")}
</Page></PcGts>"""
FOLIA = """<FoLiA xmlns="http://ilk.uvt.nl/folia" xml:id="reigers"><metadata><meta id="language">nld</meta></metadata><text>
<p><t>Reigers wagten.</t><s speaker="A"><w xml:id="a"><t>Reigers</t><pos class="N(mv)" head="N"/><lemma class="reiger"/></w>
<w xml:id="b" space="no"><correction><new><t>wachten</t></new><original><t>wagten</t></original></correction></w><w><t>.</t></w>
<dependencies><dependency class="su"><hd><wref id="b"/></hd><dep><wref id="a"/></dep></dependency></dependencies></s></p>
<note><s><w><t>Noot</t></w></s></note></text></FoLiA>"""
ELAN = (
    "<ANNOTATION_DOCUMENT><TIME_ORDER>"
    + "".join(f'<TIME_SLOT TIME_SLOT_ID="t{n}" TIME_VALUE="{n}500"/>' for n in (1, 2, 3))
    + "</TIME_ORDER>"
    + _tier(
        'TIER_ID="ref@A" PARTICIPANT="Ann"',
        ("ALIGNABLE", 'ANNOTATION_ID="a" TIME_SLOT_REF1="t2" TIME_SLOT_REF2="t3"', "001"),
    )
    + _tier('TIER_ID="tx@A" PARENT_REF="ref@A"', ("REF", 'ANNOTATION_ID="b" ANNOTATION_REF="a"', "un héron ((rit))"))
    + _tier('TIER_ID="ft@A" PARENT_REF="tx@A"', ("REF", 'ANNOTATION_ID="c" ANNOTATION_REF="b"', "a heron"))
    + _tier('TIER_ID="Bo"', ("ALIGNABLE", 'ANNOTATION_ID="d" TIME_SLOT_REF1="t1" TIME_SLOT_REF2="t2"', "quoi donc"))
    + "</ANNOTATION_DOCUMENT>"
)
PRAAT = '''File type = "ooTextFile"
Object class = "TextGrid"

xmin = 0
xmax = 3
tiers? <exists>
size = 2
item []:
    item [1]:
        class = "IntervalTier"
        name = "Ann - words"
        xmin = 0
        xmax = 3
        intervals: size = 4
        intervals [1]:
            xmin = 0
            xmax = 0.5
            text = "grey"
0.5 1 "heron" 1 2 "" 2 3 """yes"""
"IntervalTier" "Ann - phones" 0 3 1 0 3 "G"
'''
