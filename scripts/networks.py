"""The figures of docs/networks.md: `python scripts/networks.py [tables] [self-play] [leaks]`, in about half an hour.

The runs that it trains are kept in runs/networks, and one that is there already is used as it is.
"""

import sys
from pathlib import Path

from evolution import evaluate, evolve
from evolution.analysis.exploiter import invade
from evolution.core.seeds import Seed
from evolution.games.holdem.study.thompson_genes import TABLE_V_SCRIPT_TRAINED, TABLE_VI_UNSEEDED
from evolution.play.runner import GameRunner
from evolution.players.loading import load_players
from evolution.players.sources import PlayerSource

FOLDER = Path("runs/networks")
TOURNAMENTS, SEEDS = 150_000, (1, 2, 3)
INVADERS = {"wide-chart": 250_000, "network": 1_500_000}  # budgets that take a minute or so each
TRAINED_ON: dict[str, PlayerSource] = {"mixed": "mixed", "settled": "settled"}
HELD_OUT: dict[str, PlayerSource] = {
    "chart": "chart",
    "Table V": list(TABLE_V_SCRIPT_TRAINED),
    "Table VI": list(TABLE_VI_UNSEEDED),
    "script-beater": "script-beater",
    "caller": Path(__file__).parent / "players" / "caller.toml",
}


def trained(genome: str, against: str | None = None, seed: int = 1) -> Path:
    run = FOLDER / f"{genome}-{against or 'self-play'}-{seed}"
    if not (run / "result.json").exists():
        evolve(genome=genome, against=against or (), seed=seed, out=run, plots=None)
    return run


def win_rate(player: PlayerSource, table: PlayerSource, *, raw: bool) -> str:
    figures = evaluate(player, against=table, tournaments=TOURNAMENTS, raw=raw).figures
    return f"{figures['win_rate']:.2%} ({figures['low']:.2%} to {figures['high']:.2%})"


def leak(player: PlayerSource, invader: str) -> str:
    """A player's leak as `evopoker exploit` finds it, without the solver's judgement."""
    loaded = load_players([player])
    runner = GameRunner(loaded.arena.with_genome(invader))
    found = invade(runner, loaded.hero, budget=INVADERS[invader], seed=Seed(0), games_to_score=TOURNAMENTS)
    who = "a copy" if found.is_copy else found.invader.name
    return f"{runner.arena.show_estimate(found.gain)} by {who}"


def tables() -> None:
    specialists = [trained(genome, table) for genome in ("network", "chart") for table in TRAINED_ON]
    players: list[PlayerSource] = ["generalist", *specialists, "chart", "settled"]
    for player in players:
        rates = (f"{name} {win_rate(player, table, raw=True)}" for name, table in (TRAINED_ON | HELD_OUT).items())
        print(player, *rates, sep=" | ", flush=True)


def self_play() -> None:
    for run in (trained("network", seed=seed) for seed in SEEDS):
        print(run, "among charts", win_rate(run, "chart", raw=False), flush=True)
        print(run, "a chart among them", win_rate("chart", run, raw=False), flush=True)


def leaks() -> None:
    targets: list[PlayerSource] = ["generalist", "chart", *(trained("network", seed=seed) for seed in SEEDS)]
    for target in targets:
        for invader in INVADERS:
            print(target, invader, leak(target, invader), flush=True)


PARTS = {"tables": tables, "self-play": self_play, "leaks": leaks}
for part in sys.argv[1:] or PARTS:
    PARTS[part]()
