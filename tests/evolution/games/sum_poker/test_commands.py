from pathlib import Path

from tiny import ROOT

EXAMPLES = ROOT / "docs/examples"


def test_a_users_class_plays_only_where_code_is_allowed(evopoker):
    guest = f"{EXAMPLES / 'counter.py'}:Counter"
    figures = evopoker("sum tournament loose S --games 4 --json", guest).json
    assert (figures["players"], figures["wins"][2][1]) == (["L", "S", "counter.py:Counter"], 1)
    assert evopoker("evaluate --against Simple --games 2 --json", guest).json["win_rate"] == 1
    assert evopoker("exploit", guest).refuses("is code")
    assert evopoker("evolve sum --against", guest).refuses("is code")
    assert evopoker("evaluate --against S", guest + "s").refuses("'Counter'")
    assert "hand 3" in evopoker("sum trace PC BL --start 3 --hands 1").out


def test_a_guest_may_print_and_import_its_neighbours(evopoker):
    Path("lib").mkdir()
    Path("lib/guests_helper.py").write_text("MOVE = 'raise'")
    Path("lib/g.py").write_text(
        "import guests_helper\nclass P:\n def act(self, s):\n  print(s)\n  return guests_helper.MOVE"
    )
    assert evopoker("evaluate lib/g.py:P --against S --games 1 --json").json["games"] == 1
