"""Turning what users type for a PLAYER into players, and finding the game that they play."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from numbers import Real
from pathlib import Path
from typing import cast

from evolution.arena import Arena
from evolution.errors import InputError, shorten, suggestion
from evolution.players import Opposition, Player, Script
from evolution.registry import MAIN_GAME, game_names, make_arena
from evolution.storage.config import ConfigSource, read_config
from evolution.storage.exports import checked_genes, from_document, sheet_document
from evolution.storage.files import read_json, read_toml
from evolution.storage.guest_code import GUEST, load_class
from evolution.storage.run_folder import Run
from evolution.storage.sheets import read_rows

PlayerSource = str | os.PathLike[str] | Sequence[float]
_TYPED_GENES = re.compile(r"[\[(]?\s*[-+.\d][^,]*(,.*)?", re.DOTALL)
_NUMBER = re.compile(r"[-+]?(\d{1,20}\.?\d{0,30}|\.\d{1,30})(e[-+]?\d{1,2})?|\d{1,20}/0*[1-9]\d{0,20}", re.IGNORECASE)


@dataclass(frozen=True)
class Cast:
    """A command's players, in the arena where they meet."""

    arena: Arena
    sides: list[Opposition]
    origin: str  # where the game's settings came from

    @property
    def hero(self) -> Player:
        return lone_player(self.sides[0])

    @property
    def has_code(self) -> bool:
        strategies = (player.strategy for side in self.sides for player in side.players)
        return any(isinstance(strategy, Script) and strategy.is_code for strategy in strategies)

    @property
    def setting(self) -> str:
        return f"Game: {self.arena.name} ({self.arena}), from {self.origin}."


def lone_player(side: Opposition) -> Player:
    if len(side.players) > 1:
        raise InputError(f"{side.name} is a whole table. Name one player, such as {side.players[0].name}.")
    return side.players[0]


def as_text(source: PlayerSource) -> str:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else ",".join(map(str, source))


def as_texts(sources: PlayerSource | Sequence[PlayerSource]) -> list[str]:
    """One player or several."""
    if isinstance(sources, str | os.PathLike) or any(isinstance(each, Real) for each in sources):
        return [as_text(cast(PlayerSource, sources))]
    return [as_text(cast(PlayerSource, each)) for each in sources]


def assemble(
    sources: Sequence[PlayerSource], *, game: str | None = None, config: ConfigSource = None, allow_code: bool = False
) -> Cast:
    """The game's settings are the configuration's, else the first stored player's, else the defaults."""
    texts = [as_text(source) for source in sources]
    stored = {text: found for text in texts if (found := _stored(text))}
    game = game or next((arena.name for arena, _ in stored.values()), None) or _game_of_names(texts)
    tables, place = read_config(config)
    owner = next((text for text, (arena, _) in stored.items() if arena.name == game), None)
    if tables.game is not None:
        arena, origin = (
            make_arena(game, tables.game, place=f"{place}[game]"),
            place[:-2] or "the given settings",
        )
    elif owner is not None:
        arena, origin = make_arena(game, stored[owner][0].settings.model_dump()), owner
    else:
        arena, origin = make_arena(game), "the paper's defaults"
    sides = [
        fit(arena, *stored[text]) if text in stored else find(arena, text, allow_code=allow_code) for text in texts
    ]
    return Cast(arena, sides, origin)


def find(arena: Arena, text: str, *, also: Iterable[str] = (), allow_code: bool = False) -> Opposition:
    """The player or table that `text` names in this arena."""
    if not text.strip():
        raise InputError("A player's name is empty. Give a built-in name, a run, a file or genes.")
    if (name := _built_in_name(arena, text)) and not os.path.isfile(Path(text, "run.json")):  # noqa: PTH113
        return Opposition(name, tuple(arena.built_in_players(name)))
    if GUEST.fullmatch(text):
        if not allow_code:
            raise InputError(
                f"{text} is code, which only `evaluate` and `sum tournament` run. Name another player here."
            )
        return Opposition.of(arena.read_class(load_class(text), Path(text).name))
    path = Path(text)
    if stored := _stored(text):
        return fit(arena, *stored)
    if os.path.isfile(path):  # noqa: PTH113 - Path's version raises on overlong names
        document = read_toml(path)
        return Opposition.of(arena.read_script({"name": path.stem} | document, str(path)))
    if _TYPED_GENES.fullmatch(text.strip()) and not Path(text).suffix[1:].isalpha():
        return Opposition.of(_typed(arena, text))
    if "/" in text or Path(text).suffix:
        raise InputError(f"There is no file or run folder {shorten(text, 300)}. Check the path.")
    raise InputError(
        f"There is no {arena.name} player {shorten(text)!r}. {suggestion(text, [*also, *arena.built_in()])} "
        "A run folder, an export, a rule file or genes with commas will also do."
    )


def fit(arena: Arena, home: Arena, player: Player) -> Opposition:
    """A stored player in this arena, whose settings may differ from those that it was bred for."""
    if home.name != arena.name:
        raise InputError(f"{player.name} plays {home.name}, not {arena.name}. Use players of one game.")
    return Opposition.of(arena.receive(player, home))


def _stored(text: str) -> tuple[Arena, Player] | None:
    path = Path(text)
    if GUEST.fullmatch(text):
        return None
    if not text.strip():
        return None
    if os.path.isfile(path / "run.json") or (os.path.isdir(path) and os.sep in text):  # noqa: PTH112, PTH113
        return from_document(Run(path).result.player, name=text, place=str(path / "result.json"))
    if not os.path.isfile(path) or path.suffix.lower() == ".toml":  # noqa: PTH113
        return None
    if path.name == "result.json":
        raise InputError(f"{path} is a run's result. Name its folder, or the champion.json beside it.")
    if path.suffix.lower() in (".txt", ".phhs"):
        raise InputError(f"{path} cannot be a player. Use an export ending in .json or .csv, or a rule file in .toml.")
    is_sheet = path.suffix.lower() in (".csv", ".tsv", ".xlsx")
    document = sheet_document(read_rows(path), str(path)) if is_sheet else read_json(path)
    return from_document(document, name=text, place=str(path))


def _built_in_name(arena: Arena, text: str) -> str | None:
    def plain(name: str) -> str:
        return re.sub(r"[-_\s]", "", name.casefold())

    names = {name: name for name in arena.built_in()} | dict(arena.aliases())
    return next((name for known, name in names.items() if plain(known) == plain(text)), None)


def _game_of_names(texts: list[str]) -> str:
    """The first game that knows most of the names or, for a misspelling, one nearest to it."""
    names = [text for text in texts if re.fullmatch(r"[^\W\d][\w\s-]*", text)]
    best, most, has_code = MAIN_GAME, -1.0, any(map(GUEST.fullmatch, texts))
    for game in game_names():
        arena = make_arena(game)
        if has_code and type(arena).read_class is Arena.read_class:
            continue
        known = sum(_likeness(arena, name) for name in names)
        if known == len(names):
            return game
        if known > most:
            best, most = game, known
    return best


def _likeness(arena: Arena, name: str) -> float:
    if name in arena.built_in():
        return 1
    return 0.9 if _built_in_name(arena, name) else 0.5 * suggestion(name, arena.built_in()).startswith("Did")


def _typed(arena: Arena, text: str) -> Player:
    cells = re.split(r"\s*[,;]\s*|\s+", text.strip().strip("[]()").strip().rstrip(","))
    place = f"The player {shorten(text, 60)}"
    for number, cell in enumerate(cells, 1):
        if not _NUMBER.fullmatch(cell):
            raise InputError(f"{place}: gene {number} is {shorten(cell)!r}. Type numbers with commas between them.")
    return Player.of_genes(shorten(text, 60), checked_genes(arena, [float(Fraction(cell)) for cell in cells], place))
