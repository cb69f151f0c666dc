"""Scoring a player against given opponents."""

from pydantic import Field

from evolution.api.arguments import public
from evolution.core.arena import Arena
from evolution.core.errors import InputError, report_ignored, shorten, validated
from evolution.core.findings import Finding
from evolution.core.intervals import Estimate
from evolution.core.seeds import Seed
from evolution.core.settings import MAX_GAMES, Count, SeedNumber, Settings
from evolution.files.config_file import ConfigSource
from evolution.play.forecast import announce_games
from evolution.play.precision import PILOT_GAMES, games_for
from evolution.play.scoring import default_games, is_scored_whole
from evolution.play.starts import Evaluator, joined
from evolution.players.loading import lone_player
from evolution.players.sources import PlayerSource, PlayerSources
from evolution.players.tables import TableSources, match_up
from evolution.reporting.evaluation import evaluation

_WIDEST_BARE_MARGIN = 0.1  # for a rate: nobody wants ± 10 points, so from here a number may mean a percentage
_MOST_GAMES_WATCHED = 5000  # for behaviour: a game has many choices, so far fewer are needed than for a payoff


class Sample(Settings):
    games: Count = Field(le=MAX_GAMES)
    seed: SeedNumber
    precision: float | None = Field(default=None, strict=True, gt=0)


@public
def evaluate(
    player: PlayerSource,
    *,
    against: PlayerSources = (),
    table: TableSources = (),
    versus: PlayerSource | None = None,
    tournaments: int | None = None,
    precision: float | str | None = None,
    raw: bool = False,
    seat: int | None = None,
    seed: int = 0,
    game: str | None = None,
    config: ConfigSource = None,
    jobs: int | None = None,
) -> Finding:
    """Score a player against given opponents, on deals that no run uses.

    Args:
        player: A built-in name, a run, an export, a rule file, genes, a `Player` or a `Mixture`.
        against: One player or several, who fill the other seats in rotation.
        table: In place of `against`, whole tables that share the games. Each is a player, a folder of players,
            "PLAYER=WEIGHT" or `(player, weight)`.
        versus: A second player, who meets the same opponents on the same deals.
        tournaments: Games to play. The default depends on the game.
        precision: Play as many games as bring the interval within plus or minus this, such as 0.001 or "0.1%".
            With `versus`, it is the difference's interval.
        raw: Play every tournament out and count it as it fell. By default, Hold'em subtracts the luck of showdowns.
        seat: Where players start unequal, as with Hold'em's `stacks`, the player's place, from 1. By default it takes each in turn.
        seed: One seed gives one result.
        game: Needed only if no player tells it.
        config: A file or mapping whose `[game]` table replaces the players' own settings.
        jobs: Workers. By default, one a core.

    Returns:
        A finding whose figures have the mean (`win_rate` or `mean`), and its 95% interval from `low` to `high`.
        With `versus` they have a `difference`, and with unequal starts a figure for each of the `seats`.
        `roles` has each role's own figures, by its name.
        With `table` they are the weighted mean, and `tables` has each one's own, with its `table` and `share`.
        Each behaviour that the game counts is there by name, such as `open_rate`, with `open_rate_low` and `_high`.

    Raises:
        InputError: A player is unknown, or of another game.

    Example:
        >>> figures = evaluate("settled", against="mixed", tournaments=20_000).figures
        >>> 0.2 < figures["low"] < figures["win_rate"] < figures["high"] < 0.23
        True
    """
    heroes = [player] if versus is None else [player, versus]
    loaded, opposition = match_up(heroes, against, game, config, table=table, allow_code=True)
    players = list(map(lone_player, loaded.oppositions[: len(heroes)]))
    arena, evaluator = loaded.arena, Evaluator(loaded.arena, seat=seat, raw=raw, jobs=1 if loaded.has_code else jobs)
    games = default_games(arena, loaded.players) * len(opposition.parts) if tournaments is None else tournaments
    margin = _margin(precision, arena)
    validated(Sample, {"games": games, "seed": seed, "precision": margin}, "The flags")
    if margin and tournaments is not None:
        raise InputError("--precision chooses the number of games. Give it or --tournaments, not both.")

    shares = [share for _, share in opposition.parts]

    def aimed_at(games: int, seed: Seed) -> Estimate:
        whole = joined(list(map(joined, evaluator.measure_tables(players, opposition, games, seed))), shares)
        return whole.difference or whole.scores[0].payoff

    if margin:
        games = games_for(margin, aimed_at, Seed(seed) / "pilot", first=min(games, PILOT_GAMES))
    evaluator.warm_up(players, opposition, games)
    is_foreseeable = not (loaded.has_code or arena.is_exact)
    if games > arena.games_to_score and is_foreseeable and not is_scored_whole(arena, players, opposition):
        announce_games("This evaluation", evaluator.runners[0], opposition, games * len(players))
    by_table = evaluator.measure_tables(players, opposition, games, Seed(seed) / "evaluate")
    by_start = [joined(of_start, shares) for of_start in zip(*by_table, strict=True)]
    whole = joined(by_start)
    if arena.is_exact and not whole.scores[0].payoff.error and tournaments is not None:
        report_ignored("Not used, since the payoffs are exact: tournaments.")
    watched = min(games // 4 + 1, _MOST_GAMES_WATCHED)
    behaviour = evaluator.behaviour(players[0], opposition, watched, Seed(seed) / "behaviour")
    starts = list(zip(evaluator.starts, by_start, strict=True))
    return evaluation(loaded, players, opposition, whole, starts, list(map(joined, by_table)), behaviour)


def _margin(precision: float | str | None, arena: Arena) -> float | None:
    if isinstance(precision, str):
        number = precision.strip(" ±")
        try:
            if number.endswith("%"):
                return float(number.removesuffix("%")) / 100
            precision = float(number)
        except ValueError:
            raise InputError(f"--precision is {shorten(number)!r}. Write it like 0.1% or 0.001.") from None
    if arena.is_share and isinstance(precision, int | float) and precision >= _WIDEST_BARE_MARGIN:
        raise InputError(
            f"--precision {precision:g} could mean ±{precision:g}% or ±{100 * precision:g}% of {arena.payoff_name}. "
            f"Add the sign, as in {precision:g}%."
        )
    return precision
