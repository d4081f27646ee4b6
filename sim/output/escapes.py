"""Users' text with its control characters shown as escapes, for the terminal, the pages and the plots."""

import re


def harmless(text: str) -> str:
    return re.sub(
        r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]",
        lambda m: ascii(m[0])[1:-1],
        text,
    )
