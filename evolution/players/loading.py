"""Turning sources into players, and finding the game that they play."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from evolution.core.abilities import Mergeable, ReadsClasses, ReadsPolicies
from evolution.core.arena import Arena
from evolution.core.errors import InputError, nearest_word, shorten, suggestion
from evolution.core.players import Mixture, Opposition, Player, Script
from evolution.core.registry import MAIN_GAME, all_parts, make_arena
from evolution.files.config_file import ConfigFile, ConfigSource, read_config
from evolution.files.disk import read_toml
from evolution.files.inputs import note_input
from evolution.files.kept_files import arena_for_new_work, report_edited_files
from evolution.players.exports import check_champion, checked_genes, from_document
from evolution.players.sources import Form, PlayerSource, Source, classify, is_typed_genes
from evolution.players.user_classes import load_class

_NUMBER = re.compile(r"[-+]?(\d{1,20}\.?\d{0,30}|\.\d{1,30})(e[-+]?\d{1,3})?|\d{1,20}/0*[1-9]\d{0,20}", re.IGNORECASE)
_BARE_NAME = re.compile(r"[^\W\d][\w\s-]*")


class _Stored(NamedTuple):
    home: Arena  # the one that it was made for
    player: Player


@dataclass(frozen=True)
class LoadedPlayers:
    """A command's players, in the arena where they meet."""

    arena: Arena
    oppositions: list[Opposition]  # one for each source
    origin: str  # where the game's settings came from

    @property
    def hero(self) -> Player:
        return lone_player(self.oppositions[0])

    @property
    def players(self) -> list[Player]:
        return [player for opposition in self.oppositions for player in opposition.players]

    @property
    def has_code(self) -> bool:
        return any(isinstance(player.strategy, Script) and player.strategy.is_code for player in self.players)

    @property
    def description(self) -> str:
        return f"Game: {self.arena.name} ({self.arena}), from {self.origin}."


def lone_player(opposition: Opposition) -> Player:
    if len(opposition.players) > 1:
        raise InputError(f"{opposition.name} is a whole table. Name one player, such as {opposition.players[0].name}.")
    return opposition.players[0]


def load_players(
    given: Sequence[PlayerSource | Source],
    *,
    game: str | None = None,
    config: ConfigSource = None,
    genome: str | None = None,  # of genes that name none
    allow_code: bool = False,
) -> LoadedPlayers:
    sources = list(map(classify, given))
    stored, file = list(map(_stored_player, sources)), read_config(config)
    arena, origin = _common_arena(sources, stored, game, file, genome)
    oppositions = [
        _loaded(arena, source, found, allow_code=allow_code) for source, found in zip(sources, stored, strict=True)
    ]
    if file.tables.game is None:
        report_edited_files(arena, origin)
    for _, setting in arena.settings:
        if isinstance(setting, str):
            note_input(setting)  # a user's game may name a file that it opens itself
    return LoadedPlayers(arena, oppositions, origin)


def arena_of(sources: Sequence[Source], *, game: str | None, file: ConfigFile, genome: str | None) -> Arena:
    """The arena in which `load_players` would have these players meet."""
    return _common_arena(sources, list(map(_stored_player, sources)), game, file, genome)[0]


def _common_arena(
    sources: Sequence[Source], stored: Sequence[_Stored | None], game: str | None, file: ConfigFile, genome: str | None
) -> tuple[Arena, str]:
    """The arena, and where its settings came from: the file, else the first stored player, else the game's defaults."""
    homes = [(found.home, source.name) for found, source in zip(stored, sources, strict=True) if found]
    game = game or next((home.name for home, _ in homes), None) or _likeliest_game(sources)
    home, owner = next(((arena, name) for arena, name in homes if arena.name == game), (None, ""))
    place = file.place("game")
    if file.tables.game is not None:
        arena = arena_for_new_work(game, file.tables.game, genome=genome, place=place)
        return arena, str(file.path or "the given settings")
    if home is not None:
        return make_arena(game, home.settings.model_dump(), genome=genome, place=place), owner
    return make_arena(game, genome=genome, place=place), "the game's defaults"


def load_player(
    arena: Arena, given: PlayerSource | Source, *, also: Iterable[str] = (), allow_code: bool = False
) -> Opposition:
    """The player or table that was given, in this arena. `also` are more names to suggest."""
    source = classify(given)
    return _loaded(arena, source, _stored_player(source), also=also, allow_code=allow_code)


def _loaded(
    arena: Arena, source: Source, stored: _Stored | None, *, also: Iterable[str] = (), allow_code: bool
) -> Opposition:
    if source.typed and (name := built_in_name(arena, source.typed)):
        if source.is_on_disk:
            raise ambiguous_name(arena, source)
        return Opposition(name, tuple(arena.built_in_players(name)))
    if stored:
        name = name_apart(arena, stored.player.name) if source.is_on_disk else stored.player.name
        if stored.home.name != arena.name:
            raise InputError(f"{name} plays {stored.home.name}, not {arena.name}. Use players of one game.")
        return Opposition.of(arena.receive(replace(stored.player, name=name), stored.home))
    match source.form:
        case Form.OBJECT:
            player = _checked(arena, source)
        case Form.CLASS:
            player = _user_class(arena, source.name, allow_code)
        case Form.RULE_FILE:
            path = Path(source.name)
            player = arena.read_script({"name": path.stem} | read_toml(path), str(path))
        case Form.GENES:
            player = _typed(arena, source.name)
        case Form.NAME:
            raise _unknown_player(arena, source.name, also)
        case _:  # a document that names no game
            player = _bare_policy(arena, source, source.bare_policy or {})
    return Opposition.of(player)


def ambiguous_name(arena: Arena, source: Source) -> InputError:
    """The error for text that names both a built-in player and something on disk."""
    thing = "folder" if Path(source.name).is_dir() else "file"
    return InputError(
        f"{source.typed!r} names both a player that is built into {arena.name} and the {thing} {source.name}. "
        f"Write ./{source.typed} for the {thing}. For the built-in player, rename the {thing} or work in another folder."
    )


def name_apart(arena: Arena, path: str) -> str:
    """What to call a file or a run, so that nobody takes it for a built-in player."""
    return f"./{path}" if built_in_name(arena, path) else path


def short_names(arena: Arena, names: Sequence[str]) -> list[str]:
    """Names without paths, for a result. A file goes by its name, and by its folder's too if another player has that."""
    whole = {name for name in names if is_typed_genes(name) or built_in_name(arena, name)}
    uses = Counter(name if name in whole else Path(name).name for name in names)

    def shortened(path: Path) -> str:
        if uses[path.name] == 1 and not built_in_name(arena, path.name):
            return path.name
        return name_apart(arena, "/".join(path.parts[-2:]))

    return [name if name in whole else shortened(Path(name)) or name for name in names]


def _unknown_player(arena: Arena, text: str, also: Iterable[str]) -> InputError:
    if not text.strip():
        return InputError("A player's name is empty. Give a built-in name, a run, a file or genes.")
    if "/" in text or Path(text).suffix:
        return InputError(f"There is no file or run folder {shorten(text, 300)}. Check the path.")
    return InputError(
        f"There is no {arena.name} player {shorten(text)!r}. {suggestion(text, [*also, *arena.built_in()])} "
        "A run folder, an export, a rule file or genes with commas will also do."
    )


def _bare_policy(arena: Arena, source: Source, policy: dict[str, Any]) -> Player:
    if not isinstance(arena, ReadsPolicies):
        raise InputError(f"{source.name} is a bare policy, and {arena.name} has none. Name its game with --game.")
    return Player.of_genes(source.name, arena.read_policy(policy, source.name), arena.genome_kind)


def _user_class(arena: Arena, text: str, allow_code: bool) -> Player:
    if not allow_code:
        raise InputError(f"{text} is code, which only commands that score players will run. Name another player here.")
    if not isinstance(arena, ReadsClasses):
        raise InputError(f"{Path(text).name} is code, and {arena.name} has no players of that kind.")
    return arena.read_class(load_class(text), Path(text).name)


def _stored_player(source: Source) -> _Stored | None:
    """The source's player and home arena, or None if the source does not say which game it was made for."""
    if source.form is Form.OBJECT and (kind := source.given.kind):
        home = make_arena(kind.game, kind.settings, genome=kind.genome)
        return _Stored(home, _checked(home, source))
    try:
        if source.document is None or source.bare_policy:
            return None
    except InputError:
        if source.typed is None or Path(source.typed).suffix:
            raise
        return None  # the text may be a built-in name as well. If not, loading the player raises this again
    home, player = from_document(source.document, name=source.name, place=source.place)
    if source.form is not Form.RUN:
        check_champion(home, player, source.place)
    return _Stored(home, player)


def _checked(arena: Arena, source: Source) -> Player:
    player: Player = source.given if isinstance(source.given, Player) else Player(source.name, source.given)
    if isinstance(player.strategy, Script):
        return player
    place, weights = f"The player {shorten(player.name)!r}", np.asarray(player.strategy.weights, float)
    genomes = np.asarray(player.strategy.genomes, float)
    has_a_weight_each = genomes.ndim == 2 and weights.shape == genomes.shape[:1]
    if not has_a_weight_each or not (weights >= 0).all() or abs(weights.sum() - 1) > 1e-6:
        raise InputError(
            f"{place} has genomes of shape {genomes.shape} and weights of shape {weights.shape} that add up to "
            f"{weights.sum():g}. Give a row of genes for each member, and weights from 0 that add up to 1."
        )
    arena = arena if player.kind else _arena_for_genes(arena, genomes.shape[1])
    for genes in [*genomes, *([] if player.champion is None else [player.champion])]:
        checked_genes(arena, list(genes), place)
    mixture = Mixture(genomes, weights, arena.genome_kind)
    if player.champion is None and isinstance(arena, Mergeable):
        player = replace(player, champion=arena.merge(mixture))
    return replace(player, strategy=mixture)


def built_in_name(arena: Arena, text: str) -> str | None:
    """The built-in player that the text names, whatever its case and hyphens."""

    def squeezed(name: str) -> str:
        return re.sub(r"[-_\s]", "", name.casefold())

    if arena.is_built_in(text):
        return text
    names = {name: name for name in arena.built_in()} | dict(arena.aliases())
    return names.get(text) or next((name for known, name in names.items() if squeezed(known) == squeezed(text)), None)


def is_built_in(name: str) -> bool:
    """Whether any installed game has a built-in player of this name."""
    return any(built_in_name(make_arena(game), name) for game, _ in all_parts("game"))


def _likeliest_game(sources: Sequence[Source]) -> str:
    """The first game that knows most of the names or, for a misspelling, one nearest to it."""
    names = [source.name for source in sources if source.form is Form.NAME and _BARE_NAME.fullmatch(source.name)]
    has_code = any(source.form is Form.CLASS for source in sources)
    best, most = MAIN_GAME, -1.0
    for game, _ in all_parts("game"):
        arena = make_arena(game)
        if has_code and not isinstance(arena, ReadsClasses):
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
    if built_in_name(arena, name):
        return 0.9
    return 0.5 if nearest_word(name, arena.built_in()) else 0


def _typed(arena: Arena, text: str) -> Player:
    cells = re.split(r"\s*[,;]\s*|\s+", text.strip().strip("[]()").strip().rstrip(","))
    place = f"The player {shorten(text, 60)}"
    for number, cell in enumerate(cells, 1):
        if not _NUMBER.fullmatch(cell):
            raise InputError(f"{place}: gene {number} is {shorten(cell)!r}. Type numbers with commas between them.")
    arena = _arena_for_genes(arena, len(cells))
    genes = [float(Fraction(cell) if "/" in cell else cell) for cell in cells]
    return Player.of_genes(shorten(text, 60), checked_genes(arena, genes, place), arena.genome_kind)


def _arena_for_genes(arena: Arena, count: int) -> Arena:
    """Bare genes are of the genome that the command names or, if they do not fit that, of the game's first."""
    if count == arena.size:
        return arena
    first = make_arena(arena.name, arena.settings.model_dump())
    return first if first.size == count else arena
