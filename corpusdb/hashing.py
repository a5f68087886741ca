"""Short hashes that are the same in every process. Databases store them, so their values must never change."""

import hashlib
import json


def digest(text: str) -> str:
    """A text's hash, as 16 hexadecimal digits."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def number_for(value: object) -> int:
    """The hash of a value that JSON can hold, as a 64-bit integer."""
    return int.from_bytes(bytes.fromhex(digest(json.dumps(value))), signed=True)
