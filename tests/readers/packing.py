"""The smallest whole files of the binary formats."""

import io
import tarfile
import zipfile

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
ODF = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "text"))
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def zipped(files, compression=zipfile.ZIP_STORED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, compression)
    return packed.getvalue()


def tarred(files, mode="w"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(as_bytes(content))
            archive.addfile(entry, io.BytesIO(as_bytes(content)))
    return packed.getvalue()


def docx(body):
    document = f"<w:document {W}><w:body>{body}</w:body></w:document>"
    properties = '<core xmlns:dc="dc"><dc:title>Owls</dc:title><dc:creator>A. Writer</dc:creator></core>'
    return {"[Content_Types].xml": "<Types/>", "word/document.xml": document, "docProps/core.xml": properties}


def odt(body):
    content = f"<office:document-content {ODF}><office:body><office:text>{body}</office:text></office:body>"
    return {
        "mimetype": "application/vnd.oasis.opendocument.text",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": content + "</office:document-content>",
    }


def epub(*bodies):
    """The pages' names sort against their order in the book."""
    numbers = range(len(bodies), 0, -1)
    items = "".join(f'<item id="p{n}" href="page%20{n}.xhtml" media-type="application/xhtml+xml"/>' for n in numbers)
    spine = "".join(f'<itemref idref="p{n}"/>' for n in numbers)
    metadata = "<dc:title>Owls</dc:title><dc:creator>A. Writer</dc:creator><dc:language>en-GB</dc:language>"
    return {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="book/all.opf"/></container>',
        "book/all.opf": f'<package xmlns:dc="dc"><metadata>{metadata}</metadata><manifest>{items}</manifest>'
        f"<spine>{spine}</spine></package>",
        **{
            f"book/page {n}.xhtml": f"<html><head><title/></head><body>{body}</body></html>"
            for n, body in zip(numbers, bodies, strict=True)
        },
    }


def xlsx(**sheets):
    """Each sheet is a list of rows. A number is stored as one, and a tuple is a date by its serial number."""

    def cell(value, place):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
        return (
            f'<c r="{place}" s="1"><v>{value[0]}</v></c>'
            if isinstance(value, tuple)
            else f'<c r="{place}"><v>{value}</v></c>'
        )

    def row(values, number):
        cells = (
            cell(value, f"{column}{number}") for column, value in zip("ABCDEFG", values, strict=False) if value != ""
        )
        return f'<row r="{number}">{"".join(cells)}</row>'

    listed = "".join(f'<sheet name="{name}" sheetId="1" r:id="{name}"/>' for name in sheets)
    related = "".join(
        f'<Relationship Id="{name}" Type="{RELATIONS}/worksheet" Target="worksheets/{name}.xml"/>' for name in sheets
    )
    return {
        "_rels/.rels": f'<Relationships><Relationship Id="w" Type="{RELATIONS}/officeDocument" '
        'Target="xl/workbook.xml"/></Relationships>',
        "xl/workbook.xml": f'<workbook xmlns:r="{RELATIONS}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{related}</Relationships>",
        "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>',
        **{
            f"xl/worksheets/{name}.xml": "<worksheet><sheetData>"
            + "".join(row(values, number) for number, values in enumerate(rows, 1))
            + "</sheetData></worksheet>"
            for name, rows in sheets.items()
        },
    }


def pdf(*pages):
    """Each page has its lines by their height, or is a string of operators, or is None for a picture alone."""
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for lines in pages:
        drawn = "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"
        if isinstance(lines, str):
            drawn = f"BT {lines} ET"
        elif lines is not None:
            drawn = "".join(f"BT /F 12 Tf 50 {height} Td ({line}) Tj ET\n" for height, line in lines.items())
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]{font}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream")
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n".encode()
