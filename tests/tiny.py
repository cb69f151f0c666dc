"""Settings small enough for a test."""

from pathlib import Path

import tomli_w

TESTS = Path(__file__).parent
ROOT, RELEASED = TESTS.parent, TESTS / "released"


def tiny(game=None, **evolution):
    settings = {"population": 50, "generations": 3, "tournaments": 10, "playoff": 500, "seed": 1} | evolution
    return {"evolution": settings, "awareness": {"tournaments": 20, "final": 200}} | ({"game": game} if game else {})


def write_tiny(path, game=None, **evolution):
    path.write_text(tomli_w.dumps(tiny(game, **evolution)))
    return path


_SUM, _SHORT = {"bankroll": 40, "match": 10}, {"response_generations": 2, "population": 10}
EVERY_METHOD = [
    ("holdem", tiny(method="sampling")),
    ("holdem", tiny(method="fixed", against=["mixed"], selection="tournament")),
    ("holdem", tiny(method="hall-of-fame")),
    ("holdem", tiny(method="league", tournaments=1200, answer="mixture")),
    ("holdem", tiny(method="pareto", against=["random", "settled"], population=10)),
    ("holdem", tiny({"seats": 3, "payouts": [2, 1]}, method="league", genome="chart", population=4, tournaments=2000)),
    ("holdem", tiny(method="league", optimiser="cma-es")),
    ("kuhn", tiny(optimiser="cma-es", against=["Max"])),
    ("kuhn", tiny({"payoffs": "sampled"}, optimiser="es", learning_rate_decay=0.0, table=["Max=3", "field"])),
    ("kuhn", tiny(method="nash-memory", **_SHORT)),
    ("kuhn", tiny({"payoffs": "sampled"}, method="sampling")),
    ("kuhn", tiny({"variant": "vnm"}, method="fixed", against=["field"])),
    ("kuhn", tiny(method="pfsp", population=8)),
    ("kuhn", tiny(method="ipca", population=8)),
    ("kuhn", tiny(method="pdcoea", population=8)),
    ("kuhn", tiny({"payoffs": "sampled"}, method="fitness-sharing", population=8, sample_size=3)),
    ("kuhn", tiny({"payoffs": "sampled"}, method="spatial", population=13)),
    ("newman", tiny(method="hall-of-fame")),
    ("newman", tiny(method="league")),
    ("openspiel", tiny({"name": "kuhn_poker"}, searches=2, **_SHORT)),
    ("openspiel", tiny(method="league", population=8)),
    ("sum", tiny(_SUM, method="nash-memory", **_SHORT)),
    ("sum", tiny(_SUM, method="fixed", against=["twelve"], population=10)),
]


def stored(run):
    """The bytes that one seed must always give."""
    return [Path(run, name).read_bytes() for name in ("result.json", "champion.json", "history.csv")]


class StopError(Exception):
    pass


def stop_at(generation):
    def listener(progress):
        if progress.generation == generation:
            raise StopError

    return listener
