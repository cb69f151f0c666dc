"""Users' text, made safe to show."""

import re

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Without the control characters that would steer a terminal or break an SVG."""
    return _CONTROLS.sub("\N{REPLACEMENT CHARACTER}", text)
