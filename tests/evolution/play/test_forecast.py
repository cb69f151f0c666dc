import time
import warnings

import pytest

from evolution import Role, SimpleArena, Space, evaluate, evolve, register
from evolution.core.progress import LongWorkWarning
from evolution.play.forecast import announce_games
from evolution.play.runner import GameRunner


class Clocked(SimpleArena):
    """Its clock moves by `each` a game, and by a whole second during the games in `pauses`."""

    name, seats, roles = "clocked", (0, 0), (Role("player", Space(size=1)),)

    def __init__(self, each, pauses):
        super().__init__()
        self.each, self.pauses, self.played, self.now = each, pauses, 0, 0.0

    def play_game(self, genomes, generator):
        self.played += 1
        self.now += self.each + (self.played in self.pauses)
        return 0, 0


@pytest.mark.parametrize(
    ("each", "said"), [(1e-3, []), (6e-3, ["It, with 100,000 games, will take about 10 minutes."])]
)
def test_a_busy_moment_does_not_stretch_the_forecast(each, said, monkeypatch):
    arena = Clocked(each, pauses={3, 8})
    monkeypatch.setattr("evolution.play.forecast.time.perf_counter", lambda: arena.now)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        announce_games("It", GameRunner(arena, 1), None, 100_000)
    assert [str(warning.message) for warning in caught] == said


def test_a_long_evaluation_of_a_users_game_is_announced(monkeypatch):
    monkeypatch.setattr("evolution.play.forecast._SECONDS_TO_TIME", (0.001,))

    @register
    class Idle(SimpleArena):
        name, seats, roles = "idle", (0, 0), (Role("player", Space(size=1)),)

        def play_game(self, genomes, generator):
            time.sleep(1e-4)
            return 0, 0

    with warnings.catch_warnings(action="error"), pytest.raises(LongWorkWarning, match="This evaluation"):
        evaluate([0.5], against=[0.5], game="idle", tournaments=10**8)


def test_a_run_that_learns_from_credit_is_foretold_from_its_practice(monkeypatch, tmp_path):
    clock = [0.0]

    def gradient(self, weights, anchor, *, games, **terms):
        clock[0] += games / 1000

    monkeypatch.setattr("evolution.play.forecast.time.perf_counter", lambda: clock[0])
    monkeypatch.setattr("evolution.games.flop.genomes.NetworkGenome.gradient", gradient)
    config = {"evolution": {"generations": 6, "steps": 100, "step_games": 1000, "tournaments": 1}}
    with warnings.catch_warnings(action="error"), pytest.raises(LongWorkWarning, match="about 10 minutes"):
        evolve("flop", config=config, jobs=1, out=tmp_path / "run")
