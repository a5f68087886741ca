"""Tags as corpora write them, which an XML parser would refuse: bare &, unquoted values, tags never closed.

No document type is ever read, so an entity can neither open a file nor grow.
"""

import html
import re
from html.entities import html5

NAME = r"[^\W\d][\w:.-]*+"
# Taggers write the tag of a quotation mark as """.
_VALUE = r'''"""|"[^"]*+"|'[^']*+'|(?:[^\s"'<>/]|/(?!>))++'''
ATTRIBUTES = rf"(?:\s*+{NAME}\s*+=\s*+(?:{_VALUE}))*+"
XML_ENCODING = re.compile(r"""\A<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
_ATTRIBUTE = re.compile(rf"({NAME})\s*=\s*({_VALUE})")
_REFERENCE = re.compile(r"&(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|\w{1,32};)")


def unescape(text: str) -> str:
    """Replace character references and HTML's named entities. Any other & stays, as in `R&D` and `?a=1&copy=2`."""
    return _REFERENCE.sub(_character, text) if "&" in text else text


def _character(reference: re.Match[str]) -> str:
    return html.unescape(reference[0]) if reference[1][0] == "#" else html5.get(reference[1], reference[0])


def parse_attributes(text: str) -> dict[str, str]:
    """Parse a tag's attributes into a dict, with the names in lower case."""
    return {
        name.lower(): unescape(value[1:-1] if value[0] in "\"'" else value) for name, value in _ATTRIBUTE.findall(text)
    }
