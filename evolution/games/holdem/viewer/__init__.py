"""A report's range viewer, which works out a player's range for any spot in the browser."""

from pathlib import Path

from evolution.core.findings import Section
from evolution.core.players import Mixture, Player
from evolution.games.holdem.genomes.by_situation import HoldemGenome
from evolution.games.holdem.genomes.genome import RARELY, TournamentGenome
from evolution.games.holdem.spots import DEEPEST_ADVICE, TINY_STACK
from poker.holdem.cards.deck import HAND_NAMES, HOLDINGS_PER_HAND
from poker.holdem.engine.structure import MAX_STACK
from poker.holdem.text.names import seat_name

_SCRIPTS = ("table.js", "lookups.js", "valued.js", "network.js", "controls.js")
_FIRST_DEPTH = 10  # big blinds, at the level that is shown first


def viewer_sections(genome: TournamentGenome, player: Player) -> list[Section]:
    structure, playable = genome.structure, genome.viewer_data(player)
    if playable is None:
        return []
    data = {
        "player": playable,
        "rare": "" if player.visits is None else "".join(str(int(count < RARELY)) for count in player.visits),
        "hands": HAND_NAMES,
        "holdings": HOLDINGS_PER_HAND.tolist(),
        "levels": [blinds._asdict() | {"text": str(blinds)} for blinds in structure.all_blinds],
        "level": structure.level_as_deep(structure.seats, _FIRST_DEPTH),
        "stacks": structure.first_stacks,
        "seats": {count: [seat_name(count, turn) for turn in range(count)] for count in range(2, structure.seats + 1)},
        "most_chips": MAX_STACK,
        "deepest": DEEPEST_ADVICE,
        "tiny": TINY_STACK,
        "payouts": structure.payouts,
    }
    text = ["Give the level, everyone's chips before posting, your seat and the action so far."]
    if (
        isinstance(player.strategy, Mixture)
        and len(player.strategy.weights) > 1
        and not isinstance(genome, HoldemGenome)
    ):
        text.append("This is the mixture's champion. `evopoker ranges` gives the whole mixture's chances.")
    template = _text("viewer.html").replace("SCRIPTS", "\n".join(map(_text, _SCRIPTS)))
    return [Section(title="Range viewer", text=text, viewer=data, viewer_template=template)]


def _text(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")
