import pytest

from evolution import evaluate, export
from evolution.core.registry import make_arena, part_names


@pytest.mark.parametrize("game", part_names("game"))
def test_every_built_in_player_plays_the_same_after_an_export(game, tmp_path):
    config = {"game": {"name": "connect_four"}} if game == "openspiel" else None  # mcts cannot play its default game
    arena = make_arena(game, config and config["game"])
    names = [name for name in arena.built_in() if len(arena.built_in_players(name)) == 1]
    for name in names:
        export(name, game=game, config=config, out=tmp_path / "player.json")
        scores = [
            evaluate(who, against=names[0], game=game, config=config, tournaments=4).figures
            for who in (name, tmp_path / "player.json")
        ]
        assert scores[0] | {"seconds": 0, "notes": 0} == scores[1] | {"seconds": 0, "notes": 0}
