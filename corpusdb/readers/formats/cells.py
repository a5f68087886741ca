"""The text of a table's cell or a JSON string, without the HTML, BBCode or Markdown that scraping left in it."""

import re

from lxml import etree

from corpusdb.readers.formats.html import plain_mark
from corpusdb.readers.layout import LINE
from corpusdb.readers.markup import ATTRIBUTES, unescape
from corpusdb.readers.trees import running_text

_TAGS = (
    "a|abbr|article|b|big|blockquote|body|br|center|cite|code|dd|del|div|dl|dt|em|figcaption|figure|font|h[1-6]|head|hr|"
    "html|i|iframe|img|ins|li|mark|ol|p|pre|script|section|small|span|strike|strong|style|sub|sup|table|tbody|td|th|"
    "thead|title|tr|u|ul|wbr"
)
_CODES = "b|i|u|url|quote|color|size|font|spoiler|code|img|list"
# A script alone is more likely the subject of a text than its markup.
_HTML = re.compile(rf"</(?!script)(?:{_TAGS})>|<(?:br|hr|p)\s*/?>|<(?:img|a)\s[^<>]*(?:src|href)=[\"']", re.IGNORECASE)
# Any other < is text, as in `a < b` or `<unk>`.
_NO_TAG = re.compile(rf"<(?!!--|/?(?:{_TAGS})(?:{ATTRIBUTES}|\s++hidden)\s*+/?>)", re.IGNORECASE)
_BBCODE = re.compile(rf"\[img\][^\[]*+|\[/?(?:{_CODES})(?:=[^\]\[\n]*+)?\]", re.IGNORECASE)
_BBCODE_END = re.compile(rf"\[/(?:{_CODES})\]", re.IGNORECASE)
_MARKDOWN = re.compile(r"\[([^\[\]\n]++)\]\((?:https?:/)?/[^\s()\[]++\)|(?<![\w*])\*\*(\w[^*\n]*+)(?<!\s)\*\*(?![\w*])")
_SLACK_LINK = re.compile(r"<https?://[^\s<>|]++\|([^<>]++)>")
# Only text that matches this can have markup. It serves Python and RE2 alike.
MARKUP_SIGN = r"<[/a-zA-Z]|&[#\w]+;|\[/|\]\(|\*\*|_x000D_"
_has_sign = re.compile(MARKUP_SIGN).search


def cell_text(text: str) -> str:
    if not _has_sign(text):
        return text
    text = text.replace("_x000D_", "")  # Excel's escape for a carriage return
    text = _BBCODE.sub("", text) if _BBCODE_END.search(text) else text
    text = _SLACK_LINK.sub(r"\1", text)
    text = _MARKDOWN.sub(lambda found: found[1] or found[2], text)
    # Some exports escape their tags.
    if not (_HTML.search(text) or _HTML.search(text := unescape(text))):
        return text.strip()
    page = _NO_TAG.sub("&lt;", re.sub(r"(?<!>)\n(?!<)", LINE, text))
    root = etree.fromstring(page.encode(), etree.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True))
    return "" if root is None else running_text(root, plain_mark)
