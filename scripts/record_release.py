"""Record what this version offers and stores, for `tests/test_promises.py`: `python scripts/record_release.py`.

It writes `tests/released/VERSION`, and refuses if that is there. It needs the `openspiel` and `pettingzoo` extras.
"""

import inspect
import json
import os
import re
import shutil
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from typer.main import get_command

import evolution
from evolution import flop, holdem
from evolution.cli import make_app

_SMALL = {"population": 8, "generations": 2, "seed": 1}
_GENES = {"tournaments": 10}
_TESTS = {"tournaments": 20, "final": 200}
_CHART = {"genome": "chart", "population": 4, "tournaments": 2000}
_PRACTICE = {"optimiser": "credit", "steps": 3, "step_games": 16, "tournaments": 10}
_PLAYED_KUHN = {"name": "kuhn_poker", "payoffs": "sampled"}
RUNS: dict[str, tuple[str, dict[str, Any], dict[str, Any]]] = {
    "league": ("holdem", {}, _GENES),
    "cma-es": ("holdem", {}, _GENES | {"optimiser": "cma-es"}),
    "live-table": ("holdem", {"stacks": [9000, 4000, 2000], "levels": ["300/600/600"], "ante": "big-blind"}, _GENES),
    "valued-chart": ("holdem", {"seats": 3}, _CHART),
    "valued-chart-prizes": ("holdem", {"seats": 3, "payouts": [2, 1]}, _CHART),
    "openspiel": ("openspiel", {"name": "kuhn_poker"}, {"response_generations": 2}),
    "three-players": ("openspiel", {"name": "kuhn_poker(players=3)"}, {"response_generations": 2}),
    "network": ("holdem", {"seats": 3}, _GENES | {"genome": "network-4-3", "table": ["mixed", "settled=3"]}),
    "map": ("holdem", {}, _GENES | {"optimiser": "map-elites", "against": ["mixed"], "map_tournaments": 50}),
    "matrix": ("matrix", {}, {"response_generations": 2}),
    **{method: ("kuhn", {}, {"method": method}) for method in ("pfsp", "ipca", "pdcoea", "fitness-sharing")},
    "spatial": ("kuhn", {}, {"method": "spatial", "population": 9}),
    "credit-table": ("openspiel", _PLAYED_KUHN, _PRACTICE | {"learners": 2}),
    "credit-psro": ("openspiel", _PLAYED_KUHN, _PRACTICE | {"method": "nash-memory", "archive_tournaments": 20}),
    "listed-network": ("openspiel", _PLAYED_KUHN, _PRACTICE | {"genome": "network-4"}),
    "large-network": ("openspiel", {"name": "connect_four"}, _PRACTICE | {"genome": "shared-network-4-3"}),
    "pettingzoo": ("pettingzoo", {"name": "tictactoe_v3"}, _PRACTICE | {"genome": "network-4"}),
    "flop": ("flop", {}, _GENES | {"genome": "thresholds"}),
}
COMPARISON: dict[str, Any] = {
    "arms": {"rare": {"mutation": 0.1}},
    "game": "kuhn",
    "config": {"evolution": {"method": "league", "population": 8}},
    "budget": 500,
    "out": "comparison",
}
LEAGUE: dict[str, Any] = COMPARISON | {"game": ["kuhn", "matrix"], "out": "over-games"}


def calls(name: str, function: Any) -> Iterator[str]:
    for place, argument in enumerate(inspect.signature(function).parameters.values()):
        if argument.kind not in (argument.VAR_POSITIONAL, argument.VAR_KEYWORD):
            at = "" if argument.kind == argument.KEYWORD_ONLY else f" at {place}"
            yield f"{name}({argument.name}{at}{', required' if argument.default is argument.empty else ''})"


def names() -> Iterator[str]:
    for prefix, module in (("", evolution), ("holdem.", holdem), ("flop.", flop)):
        for name in module.__all__:
            yield prefix + name
            if inspect.isfunction(getattr(module, name)):
                yield from calls(prefix + name, getattr(module, name))


def flags(words: str, command: Any) -> Iterator[str]:
    for name, inner in getattr(command, "commands", {}).items():
        yield from flags(f"{words} {name}", inner)
    yield from (f"{words} {flag}" for parameter in command.params for flag in parameter.opts)


def spots(player: str, count: int = 20) -> Iterator[dict[str, Any]]:
    generator = np.random.default_rng(0)
    for _ in range(count):
        stacks, level = generator.integers(700, 5000, 3).tolist(), int(generator.integers(4, 10))
        after = generator.choice(["", "fold", "push", "push,fold", "push,push"]).item()
        share = holdem.ranges(player, stacks, level, after).figures["share"]
        yield {"player": player, "stacks": stacks, "level": level, "after": after, "share": share}


def turns(run: str, count: int = 4) -> Iterator[dict[str, Any]]:
    """What a stored network of a game of turns does with some random observations."""
    generator, player = np.random.default_rng(0), f"{run}/champion.json"
    first, *_, last = json.loads(Path(player).read_text())["layers"][0]
    for number in range(count):
        observation, legal = generator.integers(2, size=len(first["weights"])), np.ones(len(last["biases"]), bool)
        chances = evolution.policy(player).probabilities(observation, legal, number % 2)
        yield {"player": player, "seat": number % 2, "observation": observation.tolist(), "chances": chances.tolist()}


def main() -> None:
    root = Path(__file__).parents[1]
    folder = root / "tests/released" / version("evopoker")
    folder.mkdir()
    (folder / "manual").mkdir()
    for page in [root / "README.md", *root.glob("docs/*.md")]:
        if re.search("```(console|python|pycon)", page.read_text(encoding="utf-8")):
            shutil.copy(page, folder / "manual")
    os.chdir(folder)  # so that nothing stored names this machine's paths
    Path("surface.txt").write_text("\n".join(sorted([*names(), *flags("evopoker", get_command(make_app()))])) + "\n")
    for name, (game, rules, settings) in RUNS.items():
        small = {key: size for key, size in _SMALL.items() if key != "population" or "steps" not in settings}
        config = {"game": rules, "evolution": small | settings, "awareness": _TESTS}
        evolution.export(evolution.evolve(game, config=config, out=name, plots=None), out=f"{name}.csv")
    for terms in (COMPARISON, LEAGUE):
        evolution.compare(**terms, seeds=2, jobs=1)
        for drawn in [path for path in Path(terms["out"]).rglob("*") if path.suffix in (".png", ".html")]:
            drawn.unlink()  # they are drawn again from the rest
    players = [f"{name}/champion.json" for name in RUNS if "chart" in name or name == "network"]
    played = [spot for player in players for spot in spots(player)]
    Path("ranges.json").write_text(json.dumps(played, indent=1))
    choices = [choice for name in ("listed-network", "large-network", "pettingzoo") for choice in turns(name)]
    Path("turns.json").write_text(json.dumps(choices))


if __name__ == "__main__":
    main()
