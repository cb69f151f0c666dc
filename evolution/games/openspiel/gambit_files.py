"""What Gambit's format (.efg) allows and OpenSpiel cannot read, found so that the message can name the line."""

import re
from collections.abc import Iterator

from evolution.core.errors import InputError, shorten

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|#.*|[{}]|[^\s{}"]+')
_NUMBERS_OF_A_SET = {"p": 2, "c": 1}  # a player's information set has the player's number and its own


def check_written_in_full(text: str, file: str) -> None:
    """Gambit lets a node leave out what an earlier one said, and pay on the way to an ending."""
    nodes = list(_nodes(text))
    if not nodes:
        raise InputError(f"{file} holds no game tree. Save the game from Gambit as an extensive form (.efg).")
    outcomes = {rest[0] for _, (kind, _, *rest) in nodes if kind == "t" and "{" in rest} - {"0"}
    first_seen: dict[tuple[str, ...], int] = {}
    for start, (kind, _, *rest) in nodes:
        identity = (kind, *rest[: _NUMBERS_OF_A_SET.get(kind, 1)])
        if "{" not in rest:
            missing = "its outcome's name and payoffs" if kind == "t" else "its information set's name and actions"
            model = f", as line {_line_at(text, first_seen[identity])} does" if identity in first_seen else ""
            fault, cure = f"leaves out {missing}", f"Write them out at every node{model}."
        elif kind != "t" and (rest.count("{") > 1 or rest[-1] in outcomes):
            fault, cure = (
                "has an outcome before the end of play",
                "Add its payoffs to each ending below it, and write 0.",
            )
        else:
            first_seen.setdefault(identity, start)
            continue
        node = shorten(text[start : start + 200].splitlines()[0])
        raise InputError(f"{file}, line {_line_at(text, start)}, {fault}, which OpenSpiel cannot read: {node}. {cure}")


def _nodes(text: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each node's position and its tokens, of which the first two are its kind and its name."""
    start, tokens = 0, list[str]()
    for token in _TOKEN.finditer(text):
        if token[0] in ("p", "c", "t"):
            if len(tokens) > 1:
                yield start, tokens
            start, tokens = token.start(), [token[0]]
        elif tokens and not token[0].startswith("#"):
            tokens.append(token[0])
    if len(tokens) > 1:
        yield start, tokens


def _line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1
