"""Scoring a player against given opponents."""

from collections.abc import Sequence

from pydantic import Field

from evolution.challenge import score
from evolution.content import Finding, Section
from evolution.dealer import Dealer
from evolution.errors import InputError, validated
from evolution.players import Opposition
from evolution.seeds import Seed
from evolution.settings import MAX_GAMES, Count, SeedNumber, Settings
from evolution.storage.config import ConfigSource
from evolution.storage.roster import Cast, PlayerSource, as_texts, assemble

GUEST_GAMES = 100  # by default, with a user's class, which plays far more slowly


class Sample(Settings):
    games: Count = Field(le=MAX_GAMES)
    seed: SeedNumber


def match_up(
    player: PlayerSource,
    against: PlayerSource | Sequence[PlayerSource],
    game: str | None,
    config: ConfigSource,
    *,
    allow_code: bool = False,
) -> tuple[Cast, Opposition]:
    if not (opponents := as_texts(against)):
        raise InputError("There is nobody to play. Name an opponent with --against.")
    cast = assemble([player, *opponents], game=game, config=config, allow_code=allow_code)
    return cast, Opposition.joined(cast.sides[1:])


def evaluate(
    player: PlayerSource,
    *,
    against: PlayerSource | Sequence[PlayerSource],
    tournaments: int | None = None,
    seed: int = 0,
    game: str | None = None,
    config: ConfigSource = None,
    jobs: int | None = None,
) -> Finding:
    """Play `player` among `against`, who fill the other seats in rotation, on deals that no run uses."""
    cast, opposition = match_up(player, against, game, config, allow_code=True)
    arena, dealer = cast.arena, Dealer(cast.arena, 1 if cast.has_code else jobs)
    games = (GUEST_GAMES if cast.has_code else arena.games_to_score) if tournaments is None else tournaments
    validated(Sample, {"games": games, "seed": seed}, "The flags")
    score(dealer, cast.hero, opposition, games=1, seed=Seed(seed) / "evaluate")  # loads the kernel, outside the timing
    result = score(dealer, cast.hero, opposition, games=games, seed=Seed(seed) / "evaluate")
    basis = (
        "exact"
        if arena.is_exact and not result.payoff.error
        else f"95% interval, {result.games:,} sampled {arena.game_name}s"
    )
    lines = [
        cast.setting,
        f"{cast.hero.name} against {opposition.name}: {arena.payoff_name} {arena.show_estimate(result.payoff)} "
        f"[{basis}]. Par is {arena.show(arena.par)}.",
        *arena.remarks(result),
    ]
    return Finding.of(
        arena.figures(result) | {"seconds": result.seconds, "notes": lines}, cast.hero.name, Section(text=lines)
    )
