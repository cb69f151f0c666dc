"""Scoring a player against given opponents."""

from pydantic import Field

from evolution.api.arguments import public
from evolution.core.abilities import ScoresWholePlayers
from evolution.core.errors import InputError, report_ignored, validated
from evolution.core.fallbacks import score_figures, score_remarks
from evolution.core.findings import Finding, Section
from evolution.core.players import Opposition
from evolution.core.seeds import Seed
from evolution.core.settings import MAX_GAMES, Count, SeedNumber, Settings
from evolution.play.forecast import announce_games
from evolution.play.runner import GameRunner
from evolution.play.scoring import default_games, score
from evolution.runs.config import ConfigSource
from evolution.runs.loading import LoadedPlayers, PlayerSource, PlayerSources, as_list, load_players


class Sample(Settings):
    games: Count = Field(le=MAX_GAMES)
    seed: SeedNumber


def match_up(
    player: PlayerSource,
    against: PlayerSources,
    game: str | None,
    config: ConfigSource,
    *,
    allow_code: bool = False,
) -> tuple[LoadedPlayers, Opposition]:
    if not (opponents := as_list(against)):
        raise InputError("There is nobody to play. Name an opponent with --against.")
    loaded = load_players([player, *opponents], game=game, config=config, allow_code=allow_code)
    return loaded, Opposition.joined(loaded.oppositions[1:])


@public
def evaluate(
    player: PlayerSource,
    *,
    against: PlayerSources,
    tournaments: int | None = None,
    seed: int = 0,
    game: str | None = None,
    config: ConfigSource = None,
    jobs: int | None = None,
) -> Finding:
    """Score a player against given opponents, on deals that no run uses.

    Args:
        player: A built-in name, a run, an export, a rule file, genes, a `Player` or a `Mixture`.
        against: One player or several, who fill the other seats in rotation.
        tournaments: Games to play. The default depends on the game.
        seed: One seed gives one result.
        game: Needed only if no player tells it.
        config: A file or mapping whose `[game]` table replaces the players' own settings.
        jobs: Workers. By default, one a core.

    Returns:
        A finding whose figures have the mean (`win_rate` or `mean`), and its 95% interval from `low` to `high`.

    Raises:
        InputError: A player is unknown, or of another game.

    Example:
        >>> figures = evaluate("settled", against="mixed", tournaments=20_000).figures
        >>> 0.2 < figures["low"] < figures["win_rate"] < figures["high"] < 0.23
        True
    """
    loaded, opposition = match_up(player, against, game, config, allow_code=True)
    arena, runner = loaded.arena, GameRunner(loaded.arena, 1 if loaded.has_code else jobs)
    games = default_games(arena, loaded.players) if tournaments is None else tournaments
    validated(Sample, {"games": games, "seed": seed}, "The flags")
    score(
        runner, loaded.hero, opposition, games=1, seed=Seed(seed) / "evaluate"
    )  # loads the kernel, outside the timing
    if (
        not loaded.has_code
        and games > arena.games_to_score
        and not arena.is_exact
        and not isinstance(arena, ScoresWholePlayers)
    ):
        announce_games("This evaluation", runner, opposition, games)
    result = score(runner, loaded.hero, opposition, games=games, seed=Seed(seed) / "evaluate")
    is_exact = arena.is_exact and not result.payoff.error
    if is_exact and tournaments is not None:
        report_ignored("Not used, since the payoffs are exact: tournaments.")
    basis = "exact" if is_exact else f"95% interval, {result.games:,} sampled {arena.game_name}s"
    lines = [
        loaded.description,
        f"{loaded.hero.name} against {opposition.name}: {arena.payoff_name} {arena.show_estimate(result.payoff)} "
        f"[{basis}]. Par is {arena.show(arena.par)}.",
        *score_remarks(arena, result),
    ]
    return Finding.of(
        score_figures(arena, result) | {"seconds": result.seconds, "notes": lines},
        loaded.hero.name,
        Section(text=lines),
    )
