"""Chat logs with a time before each message, as WhatsApp, IRC clients and Zoom save them."""

import re
from collections.abc import Iterator

from corpusdb.readers.batching import Document
from corpusdb.readers.formats.text import spoken_document
from corpusdb.readers.options import ReadOptions
from corpusdb.readers.source import Source

_TIME = r"(?P<time>\d\d?[:.]\d\d(?:[:.]\d\d)?)(?:\s?(?P<half>[aApP])\.?\s?[mM]\.?)?"
_GAP = r"[^\S\n]++"
_DAY = r"(?P<day>\d{1,4}([./-]) ?\d\d?\2 ?\d{1,4})"
_DATED = re.compile(rf"^[ \u200e]?\[?{_DAY}\.?(?:,?{_GAP}(?:à |om |kl\. )?|T){_TIME}(?:\]|{_GAP}[-–]|:)?{_GAP}", re.M)
# A bare time may be the number of a verse, so it needs brackets, or a sender after it.
_UNDATED = re.compile(rf"^(\[)?{_TIME}(?(1)\]|(?=\s+(?:<|From |-!-)))[ \t]+", re.M)
_SENDER = re.compile(r"<[ @+]?([^<>\s]+)>\s|From ([^:\n]+?)(?: to [^:\n]+)? ?:\s|([^:\n]{1,50}):(?:\s|\Z)")
# What WhatsApp writes in place of a picture or a deleted message. On an iPhone it begins with U+200E.
_NO_MESSAGE = re.compile(
    r"\A(?:\u200e.*|null|You deleted this message|(?:This message was deleted|Diese Nachricht wurde gelöscht"
    r"|Ce message a été supprimé|Se eliminó este mensaje|Questo messaggio è stato eliminato|Mensagem apagada)\.?"
    r"|\S+\.\w{3,4} \([^()\n]+\))$"
    r"|\A<[^<>\n]+>\Z|\s\u200e?<\w+ [^<>\n]+>\Z",
    re.M,
)
_NOTICES_NOTE = "left out notices, pictures and deleted messages: {count}."


def is_messages(source: Source) -> bool:
    head = source.head_text[:5000]
    for stamp in (_DATED, _UNDATED):
        if stamp.search("\n".join(head.split("\n", 3)[:3])):
            senders = [bool(_SENDER.match(head, found.end())) for found in stamp.finditer(head)]
            return 2 * sum(senders) >= len(senders) > (stamp is _UNDATED)
    return False


def read_messages(source: Source, options: ReadOptions) -> Iterator[Document]:
    """A message with a date is a document. A log that has only times is one document, with a passage for each turn."""
    text = source.text()
    stamps = list(_DATED.finditer(text)) or list(_UNDATED.finditer(text))
    if not stamps and text.strip():
        raise source.error(None, "no line begins with a time and a sender, so this is not a chat log.")
    turns, line, position = [], 1, 0
    for stamp, end in zip(stamps, [*(stamp.start() for stamp in stamps[1:]), len(text)], strict=False):
        line, position = line + text.count("\n", position, stamp.start()), stamp.start()
        sender = _SENDER.match(text, stamp.end(), end)
        speaker = next(filter(None, sender.groups())).strip("\u200e\u202a\u202c~\u202f ") if sender else None
        words = _NO_MESSAGE.sub("", text[(sender or stamp).end() : end].strip()).strip()
        if not words or (not sender and (stamp.re is _DATED or not words[0].isalnum())):
            source.note(_NOTICES_NOTE)
        elif stamp.re is _DATED:
            yield Document(source.name, f"{source.stem}:{line}", words, {"speaker": speaker, "date": _moment(stamp)})
        else:
            turns.append((speaker, words))
    if turns:
        yield spoken_document(source, turns, "\n\n", None)


def _moment(stamp: re.Match[str]) -> str:
    """The date and time as a sheet would have them. Whether the day comes first is settled as for any column."""
    day = re.sub(r"^(\d\d?\D\d\d?\D)(\d\d)$", r"\g<1>20\2", stamp["day"].replace(" ", ""))
    return f"{day} {stamp['time'].replace('.', ':')}" + (f" {stamp['half']}m" if stamp["half"] else "")
