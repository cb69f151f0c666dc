from evolution import ArenaContract
from evolution.core.registry import make_arena


class TestSumPoker(ArenaContract):
    arena = make_arena("sum", {"bankroll": 50, "match": 10})


def test_the_sum_champion_beats_each_of_the_twelve(evopoker):
    for name in ["PCB", "PC", "MC", "CM", "EV", "M", "EVB", "AH", "T", "BL", "L", "S"]:
        assert evopoker(f"evaluate sum-champion --against {name} --games 600 --json").json["win_rate"] >= 0.9
