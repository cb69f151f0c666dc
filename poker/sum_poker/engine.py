"""Playing matches from Python: compiled players at full speed, and guests' classes hand by hand."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from poker.errors import RulesError
from poker.sum_poker.games import ASKING, MATCH_OVER, Entry, MatchPlan, advance, new_match
from poker.sum_poker.minds import Record
from poker.sum_poker.players import GUEST, Character
from poker.sum_poker.records import Hand, Situation, read_hand, read_situation
from poker.sum_poker.rules import Rules
from poker.sum_poker.view import CALL, FOLD, RAISE

_ANSWERS = {"fold": FOLD, "check": FOLD, "call": CALL, "raise": RAISE}
_NO_ANSWERS = np.zeros(0, np.int64)


@dataclass(frozen=True)
class UserClass:
    """A user's class, made anew for each match, with `act(situation)` and perhaps `observe(hand)`."""

    name: str
    make: type


Contestant = Character | Entry | UserClass


def _entry(player: Contestant) -> Entry:
    if isinstance(player, Entry):
        return player
    character = Character(player.name, "", "", GUEST) if isinstance(player, UserClass) else player
    return Entry(character.traits(), np.ones(1))


def play_match(
    rules: Rules, first: Contestant, second: Contestant, *, seed: int, games: int, may_refuse: bool = False
) -> Record:
    """Play a match, and return its score as a row of `SCORE`."""
    playing = MatchInPlay(rules, first, second, seed=seed, games=games, may_refuse=may_refuse)
    if isinstance(first, UserClass) or isinstance(second, UserClass):
        for _ in playing.hands():
            pass
    else:
        advance(playing.match, playing.entries, playing.plan._replace(by_hand=False), playing.scores, _NO_ANSWERS)
    return playing.scores[0]


class MatchInPlay:
    """A match under way. The same kernel plays it, whether or not it pauses."""

    def __init__(
        self, rules: Rules, first: Contestant, second: Contestant, *, seed: int, games: int, may_refuse: bool = False
    ) -> None:
        self.match, self.scores = new_match(rules)
        self.players, self.entries = (first, second), (_entry(first), _entry(second))
        self.plan = MatchPlan(np.uint64(seed), games, may_refuse, True)
        self.guests: dict[int, Any] = {}
        for seat, player in enumerate(self.players):
            if isinstance(player, UserClass):
                self.guests[seat] = self._guarded(seat, player.make, "before the first hand")

    def hands(self) -> Iterator[Hand]:
        """Play on, and yield each hand as seat 0 saw it."""
        answers: list[int] = []
        while True:
            state, seat, view = advance(self.match, self.entries, self.plan, self.scores, np.array(answers, np.int64))
            if state == MATCH_OVER:
                return
            table, score = self.match.tables[0], self.scores[0]
            if state == ASKING:
                answers.append(self._ask(seat, read_situation(view, table, score, seat)))
                continue
            answers = []
            for seat, guest in self.guests.items():
                if hasattr(guest, "observe"):
                    hand = read_hand(table, score, seat, self.match.stakes.ante)
                    self._guarded(seat, guest.observe, f"after hand {hand.number} of game {hand.game}", hand)
            yield read_hand(table, score, 0, self.match.stakes.ante)

    def _ask(self, seat: int, situation: Situation) -> int:
        where = f"in hand {situation.hand} of game {situation.game}"
        answer = self._guarded(seat, self.guests[seat].act, where, situation)
        if not isinstance(answer, str) or answer.lower() not in _ANSWERS:
            raise RulesError(
                f"{self._name(seat)} answered {repr(answer)[:80]} {where}, to {situation}. Return 'raise', 'call' or 'fold'."
            )
        return _ANSWERS[answer.lower()]

    def _guarded(self, seat: int, call: Any, where: str, *arguments: object) -> Any:
        try:
            return call(*arguments)
        except (Exception, SystemExit) as error:
            frame = error.__traceback__
            while frame and frame.tb_next:
                frame = frame.tb_next
            place = f" ({frame.tb_frame.f_code.co_filename}, line {frame.tb_lineno})" if frame else ""
            given = "".join(f", given {argument}" for argument in arguments)
            raise RulesError(f"{self._name(seat)} raised {error!r}{place} {where}{given}. Mend its code.") from error

    def _name(self, seat: int) -> str:
        return f"The player {getattr(self.players[seat], 'name', '')}"
