"""Every player against every other."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from evolution.analysis.takeovers import takeovers
from evolution.api.arguments import public
from evolution.api.evaluating import Sample
from evolution.core.errors import InputError, validated
from evolution.core.findings import Finding
from evolution.core.intervals import Estimate
from evolution.core.players import Opposition
from evolution.core.progress import OnProgress, silent
from evolution.core.seeds import Seed
from evolution.files.config_file import ConfigSource
from evolution.play.forecast import announce_games
from evolution.play.runner import GameRunner
from evolution.play.scoring import copies_get_par, default_games
from evolution.play.starts import Evaluator, joined
from evolution.players.loading import load_players, lone_player
from evolution.players.sources import PlayerSource, as_list
from evolution.reporting.round_robin import standings_of

MAX_PLAYERS = 60


@public
def round_robin(
    players: Sequence[PlayerSource],
    *,
    tournaments: int | None = None,
    seed: int = 0,
    raw: bool = False,
    game: str | None = None,
    config: ConfigSource = None,
    jobs: int | None = None,
    progress: OnProgress = silent,
) -> Finding:
    """Play each player at a table of each. A cell is what `evaluate(row, against=column)` gives.

    Args:
        players: Two to sixty, each as for `evaluate`.
        tournaments: Games for each cell. The default depends on the game.
        seed: One seed gives one result.
        raw: As for `evaluate`.
        game: Needed only if no player tells it.
        config: A file or mapping whose `[game]` table replaces the players' own settings.
        jobs: Workers. By default, one a core.
        progress: Called with a description and the share done.

    Returns:
        A finding with the `players`, their `payoffs`, `low` and `high` by row and column, whether the row `invades` the
        column, their `ranking`, the one who `beats_all` the others (or None) and the intransitive `trios`. In a zero-sum
        game of two seats, the ranking is by mean, and `nash` has the weights of the table's equilibrium. In any other,
        the ranking is by invasions, and a player beats one that it invades and that does not invade it.

    Raises:
        InputError: A player is unknown or of another game, or there are too few or too many.

    Example:
        >>> round_robin(["Amadeus", "Max"]).figures["nash"]
        [1.0, 0.0]
    """
    sources = as_list(players)
    if not 2 <= len(sources) <= MAX_PLAYERS:
        raise InputError(f"A round robin takes 2 to {MAX_PLAYERS} players, and not {len(sources)}.")
    loaded = load_players(sources, game=game, config=config, allow_code=True)
    entrants = list(map(lone_player, loaded.oppositions))
    evaluator = Evaluator(loaded.arena, raw=raw, jobs=1 if loaded.has_code else jobs)
    games = default_games(loaded.arena, entrants) if tournaments is None else tournaments
    validated(Sample, {"games": games, "seed": seed}, "The flags")
    if not (loaded.has_code or loaded.arena.is_exact):
        announce_games("This round robin", evaluator.runners[0], None, games * len(entrants) ** 2)
    cells: list[Estimate] = []
    for row, column in product(entrants, repeat=2):
        progress(f"{row.name} against {column.name}", len(cells) / len(entrants) ** 2)
        by_start = evaluator.measure([row], Opposition.of(column), games, Seed(seed) / "evaluate")
        cells.append(joined(by_start).scores[0].payoff)
    runner, favoured = GameRunner(loaded.arena, evaluator.runners[0].jobs), None
    at_par = [not loaded.has_code and copies_get_par(runner, player, Seed(seed) / "par") for player in entrants]
    if len(loaded.arena.seats) > 2:
        progress("Playing the mixed tables", None)
        favoured = takeovers(runner, entrants, games=games, seed=Seed(seed) / "mixed tables")
    table = np.reshape(cells, (len(entrants), len(entrants), 3))
    return standings_of(loaded, entrants, table, games, at_par=at_par, favoured=favoured)
