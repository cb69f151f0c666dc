"""A league table, which is a comparison over several games: each game's settings, and a folder that holds a comparison for each."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel, Field

from evolution.core.errors import InputError, validated
from evolution.core.registry import find_part, missing_part, part_names
from evolution.core.settings import Settings, keys_of
from evolution.files.config_file import ConfigFile, Tables
from evolution.files.disk import read_versioned, to_json, write_text
from evolution.files.run_writer import check_unused, locked
from evolution.runs.arms import flattened
from evolution.runs.comparisons import Proposal, file_stem, is_extended_by, unused_folder
from evolution.runs.config import Plan, overridden
from evolution.runs.planning import GameTerms, Judging
from evolution.runs.resolving import Request
from evolution.search.parts import Sizes

FORMAT = 1
MAX_GAMES_COMPARED = 40
_MARKER = "games.json"


class _GameList(BaseModel):
    """What games.json holds."""

    format: int = FORMAT
    games: list[str]


class _OwnTerms(Settings):
    """The keys of [games.NAME] that are for the comparison, and not for the game's rules."""

    only_arms: list[str] | None = Field(default=None, min_length=1)
    compare: Judging = Judging()


def list_games(chosen: Sequence[str], shared: Request) -> dict[str, GameTerms]:
    """What is asked of each game. `chosen` picks from the file's [games], or names games that it lacks."""
    names = list(chosen or shared.file.tables.games)
    if len(set(names)) < len(names):
        raise InputError("Name each game once. To play one under two sets of rules, give each a [games.NAME].")
    if len(names) > MAX_GAMES_COMPARED:
        raise InputError(f"This asks for {len(names):,} games, and the limit is {MAX_GAMES_COMPARED}. List fewer.")
    return {name: _request_for(name, shared) for name in names}


def _request_for(name: str, shared: Request) -> GameTerms:
    """A game's own settings override those of the rest of the file."""
    file = shared.file
    rules = dict(file.tables.games.get(name, {}))
    game, place = rules.pop("game", name), file.place(f"games.{name}")
    if not (name and isinstance(game, str)):
        raise InputError(f'{place} needs a name, and its game as text, such as game = "kuhn".')
    if game not in part_names("game"):
        raise InputError(
            f"{missing_part('game', game, part_names('game'))} "
            'To give a game a name of your own, say which it is under [games.NAME], as in game = "kuhn".'
        )
    run_keys = {*keys_of(Plan), *keys_of(Sizes)} - set(keys_of(find_part("game", game).settings_model))
    if key := next((key for key in rules if key in run_keys), None):
        raise InputError(f"{place}: {game} has no setting {key!r}. For the runs in this game, write evolution.{key}.")
    own_keys = set(keys_of(_OwnTerms)) - set(keys_of(find_part("game", game).settings_model))
    own = validated(_OwnTerms, {key: rules.pop(key) for key in own_keys & rules.keys()}, place)
    own_tables = {key: rules.pop(key) for key in ("evolution", "awareness", "arms") if key in rules}
    others = validated(Tables, own_tables, place)
    if stray := next((arm for arm in others.arms if arm not in file.tables.arms), None):
        raise InputError(
            f"{place} changes the arm {stray!r}, and there is no [arms.{stray}]. Add that, or mend the name."
        )
    arms = {arm: flattened(table) | flattened(others.arms.get(arm, {})) for arm, table in file.tables.arms.items()}
    tables = {
        "game": (file.tables.game or {}) | rules or None,
        "evolution": overridden(file.tables.evolution, others.evolution),
        "awareness": file.tables.awareness | others.awareness,
        "arms": arms,
    }
    request = replace(shared, game=game, file=ConfigFile(file.tables.model_copy(update=tables), file.path))
    return GameTerms(request, own.only_arms, own.compare)


def folder_of(table_folder: Path, game: str) -> Path:
    return table_folder / f"game-{file_stem(game)}"


def default_league_table_folder(proposals: Mapping[str, Proposal]) -> Path:
    """The folder of an earlier league table that this one repeats or extends, or else a new folder."""
    for marker in sorted(Path("runs").glob(f"compare-games-*/{_MARKER}")):
        with suppress(InputError):
            folders = {game: folder_of(marker.parent, game) for game in _stored_games(marker)}
            if all(game in proposals and is_extended_by(folder, proposals[game]) for game, folder in folders.items()):
                return marker.parent
    designs = {game: proposal.design.model_dump(mode="json") for game, proposal in proposals.items()}
    return unused_folder("compare-games", designs, _MARKER)


@contextmanager
def opened_league_table(folder: Path, games: Sequence[str]) -> Iterator[None]:
    """Lock a league table's folder, and check its list of games. Each game's own folder checks that game's terms."""
    marker = folder / _MARKER
    if not marker.exists():
        check_unused(folder)
    with locked(folder):
        stored = _stored_games(marker) if marker.exists() else []
        if missing := [game for game in stored if game not in games]:
            raise InputError(
                f"{folder} holds a comparison on other terms: it also has the game {missing[0]!r}. Its runs are kept. "
                "Choose another --out, or go back to its terms."
            )
        if stored != list(games):
            write_text(marker, to_json(_GameList(games=list(games)).model_dump()))
        yield


def _stored_games(marker: Path) -> list[str]:
    """The games that have a comparison. A game that was refused before it began does not bind the folder."""
    games = validated(_GameList, read_versioned(marker, FORMAT), str(marker)).games
    return [game for game in games if (folder_of(marker.parent, game) / "terms.json").exists()]
