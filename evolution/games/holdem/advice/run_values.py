"""`--values RUN`: a spot is checked against the run's structure, and valued by the run's own play."""

import os
from dataclasses import replace
from functools import cached_property

import numpy as np

from evolution.core.errors import InputError, report_ignored, shorten
from evolution.core.intervals import Estimate
from evolution.core.progress import OnProgress
from evolution.files.config_file import ConfigSource, read_config
from evolution.games.holdem.advice import deciding
from evolution.games.holdem.advice.amounts import Prizes, TypedTable, structure_of
from evolution.games.holdem.advice.deciding import Question, decide, error_at
from evolution.games.holdem.advice.field_ranges import field_ranges
from evolution.games.holdem.advice.moments import Moment
from evolution.games.holdem.advice.money import Money, given_payouts, prizes_in_words
from evolution.games.holdem.seats import turns_by_name
from evolution.games.holdem.values import soundness
from evolution.games.holdem.values.contest import Contest
from evolution.games.holdem.values.of_run import RunValues, ValuedRun
from evolution.games.holdem.values.playing_on import CorrectedWorth, ever_better
from evolution.games.holdem.values.worth import FittedWorth
from poker.holdem.solving.equilibrium import Solution
from poker.holdem.solving.worth import Worth
from poker.holdem.text.names import seat_name
from poker.holdem.values.features import NO_HERO

_CHIP_ROUNDING = 0.01  # of all the chips: what counting stacks roughly can change
_PRIZE_ROUNDING = 0.002  # of the prizes: what paying in whole money can change
_MOST_LEVELS_LISTED = 12
_ROUGHEST_DEAL = 3  # times the error at which playing on stops


class RunSpots:
    """Solves and values spots by a run's play. A spot that is not of its structure is refused before any fitting."""

    def __init__(self, run: str | os.PathLike[str], config: ConfigSource) -> None:
        self._run = ValuedRun(run)
        self.structure, self.name = self._run.structure, str(self._run.run.path)
        self.config: ConfigSource = config  # gives whatever of a spot is not typed
        if read_config(config).tables.game is None:
            self.config = {"game": self.structure.model_dump(mode="json")}
        else:
            self._check_config()

    def _check_config(self) -> None:
        given, trained = structure_of(self.config), self.structure
        assert given is not None
        if given.all_blinds != trained.all_blinds or given.hands_by_level[:-1] != trained.hands_by_level[:-1]:
            raise self._refusal("--config has other levels, or levels of another length", "Leave out --config")

    def solve(
        self, question: Question, table: TypedTable, payouts: Prizes | None, moment: Moment, progress: OnProgress
    ) -> tuple[Money, Question, Solution]:
        """Solve a hand under the run's values. The question that comes back has the field's ranges among its locks."""
        tree = question.tree
        acting = 0 if question.asked is None else int(tree.turns[question.asked])
        money, worth, fit_error = self._money(table, payouts, moment, acting, progress)
        notes = []
        if worth.hero != NO_HERO:
            fields = field_ranges(self._contest, tree, money.figures["level"], worth.hero, table.scale)
            question = question._replace(locked={**fields, **question.locked})
            notes.append("In this hand too, the others play as that field does, unless --lock gives them a range.")
        decided = decide(question, self._contest, worth, fit_error, self._run.seed / "endings", progress)
        if decided.risk > deciding.MOST_RISK:
            raise self._too_rough(f"decide this: a gain could be off by {2 * decided.error:.2%} of the prizes")
        how = "Corrected by playing on from the ways that this hand can end" if decided.is_corrected else "So"
        notes.append(f"{how}, a gain here is good to about {2 * decided.error:.2%} of the prizes.")
        before = self._before_the_hand(table, worth, fit_error, progress)[0].of_stacks(np.array(table.stacks))
        figures = money.figures | {"gain_error": decided.error}
        money = money._replace(notes=[*money.notes, *notes], figures=figures)
        return money, question, decided.solution._replace(values_before=before)

    def deal(self, table: TypedTable, payouts: Prizes | None, moment: Moment, progress: OnProgress) -> Money:
        """The `Money` with which to say what the stacks are worth before the next hand."""
        self._check_stacks(table)
        if moment.level is None and len(self.structure.levels) > 1 and not self._has_first_stacks(table):
            raise InputError(
                f"What these stacks are worth in {self.name} depends on the blinds. Give --level, from 1 to "
                f"{len(self.structure.levels)}."
            )
        money, fitted, fit_error = self._money(table, payouts, moment, 0, progress)
        is_undrawn = fitted.played == 0 and fitted.hero != NO_HERO and moment.seat is None
        if is_undrawn and self._has_first_stacks(table):
            worth, error = self._before_the_draw(table, fitted, fit_error, progress)
            money.notes.append("The tournament is at its start, so these are means over who posts the first blinds.")
        else:
            worth, error = self._before_the_hand(table, fitted, fit_error, progress)
        if error > _ROUGHEST_DEAL * deciding.GOOD_ENOUGH:
            raise self._too_rough(f"value these stacks: one could be off by {2 * error:.2%} of the prizes")
        how = "Corrected by playing on from these stacks" if error < fit_error else "So"
        money.notes.append(f"{how}, a value here is good to about {2 * error:.2%} of the prizes.")
        return money._replace(worth=worth, figures=money.figures | {"value_error": error})

    def _before_the_draw(
        self, table: TypedTable, fitted: FittedWorth, fit_error: float, progress: OnProgress
    ) -> tuple[Worth, float]:
        """As `_before_the_hand`, but as a mean over every place of the button, which is how `evaluate` starts."""
        players, values, errors = len(table.stacks), [], []
        for turn in range(players):
            stacks, moved = np.roll(table.stacks, turn), replace(fitted, hero=(fitted.hero + turn) % players)
            seated = table._replace(stacks=stacks.tolist())
            worth, error = self._before_the_hand(seated, moved, fit_error, progress, players)
            values.append(np.roll(worth.of_stacks(stacks), -turn))
            errors.append(error if worth is moved else error / np.sqrt(players))  # noise cancels; a fit's error may not
        stacks, error = np.array([table.stacks]), float(np.mean(errors))
        corrections = np.mean(values, axis=0) - fitted.of_stacks(stacks)
        return CorrectedWorth(fitted, stacks, corrections, np.array([error])), error

    def _before_the_hand(
        self, table: TypedTable, fitted: FittedWorth, fit_error: float, progress: OnProgress, parts: int = 1
    ) -> tuple[Worth, float]:
        """Values that hold at the table's own stacks, and their standard error. They are one of a mean's `parts`."""
        stacks, seed = np.array([table.stacks]), self._run.seed / "deal" / (fitted.hero + 1)
        error = error_at(stacks / table.blinds.big, fit_error)
        if error <= deciding.GOOD_ENOUGH:
            return fitted, error
        progress("Playing on from these stacks", None)
        for worth in ever_better(self._contest, fitted, stacks, np.array([1 / parts]), None, error, seed):
            if worth.errors[0] <= deciding.GOOD_ENOUGH / 2 * np.sqrt(parts):
                break
        return worth, float(worth.errors[0])

    def _money(
        self, table: TypedTable, payouts: Prizes | None, moment: Moment, acting: int, progress: OnProgress
    ) -> tuple[Money, FittedWorth, float]:
        """The money, the fit, and the most that its usual error may be. `acting` has the edge, if no seat is named."""
        players = len(table.stacks)
        self._check_stacks(table)
        prizes, level = self._prizes(payouts, players), self._level(table, moment.level)
        is_start = level == 1 and moment.hands_left is None and self._has_first_stacks(table)
        played, hands_left = self._clock(level, moment.hands_left, is_start=is_start)
        hero = self._hero(moment.seat, players, acting)
        self._check_sound_play(progress)
        found = self._run.values(progress)
        worth = FittedWorth(found.fitted, np.divide(prizes, sum(prizes)), played, hero, table.scale)
        notes = [self._clock_in_words(level, hands_left, is_assumed=moment.hands_left is None and not is_start)]
        if hero != NO_HERO:
            notes.append(
                f"The {seat_name(players, hero)} is taken to play on as that run does, and the others as "
                f"{', '.join(self._run.field)}." + (" --seat names another player." if moment.seat is None else "")
            )
        figures = {"level": level, "hands_left": hands_left, "seat": None if hero == NO_HERO else hero + 1}
        figures_of_fit = {"run": self.name, "tournaments": found.accuracy.tournaments}
        figures_of_fit |= found.accuracy.error.named("error") | found.accuracy.icm_error.named("icm_error")
        notes += self._accuracy_in_words(found, hero)
        money = Money(worth, prizes, f"the play of {self.name}", notes, figures | {"fit": figures_of_fit})
        return money, worth, found.accuracy.error.high * worth.pool(players)

    @cached_property
    def _contest(self) -> Contest:
        return self._run.contest()

    def _check_sound_play(self, progress: OnProgress) -> None:
        """Refuse a run that has no field and plays poorly, since its play must stand for that of good players."""
        if self._run.field:
            return
        progress(f"Checking the play of {self.name}", None)
        loss = self._run.loss_a_hand()
        if loss > soundness.MOST_LOSS:
            raise InputError(
                f"{self.name} plays too poorly to show what stacks are worth: among its own copies a seat gives up "
                f"{loss:.2%} of the prizes a hand, and the limit is {soundness.MOST_LOSS:.1%}. {self._what_to_train()}"
            )

    def _too_rough(self, task: str) -> InputError:
        cure = "Write its opponents as rule files, which play far faster. " if self._contest.calls_python else ""
        return InputError(f"The values of {self.name} are too rough to {task}. {cure}{self._what_to_train()}")

    def _what_to_train(self) -> str:
        against = "".join(f" --against {name}" for name in self._run.field)
        return (
            f"Train a chart for its structure, with `evopoker evolve --genome chart --config FILE{against}` and only its "
            "[game] table in FILE, or leave out --values to use ICM."
        )

    def _has_first_stacks(self, table: TypedTable) -> bool:
        return sorted(table.stacks) == sorted(stack * table.scale for stack in self.structure.first_stacks)

    def _refusal(self, cause: str, cure: str) -> InputError:
        return InputError(
            f"{cause}. The values of {self.name} hold only in its own structure ({self.structure}). "
            f"{cure}, or leave out --values to use ICM."
        )

    def _check_stacks(self, table: TypedTable) -> None:
        players, chips, wanted = len(table.stacks), sum(table.stacks) / table.scale, self.structure.all_chips
        if not 2 <= players <= self.structure.seats:
            raise self._refusal(f"There are {players:,} stacks", f"Give 2 to {self.structure.seats} stacks")
        if abs(chips - wanted) > _CHIP_ROUNDING * wanted:
            cause = f"The stacks add up to {chips:,.10g} chips, not {wanted:,}"
            raise self._refusal(cause, "Give every stack that is left, before posting")

    def _prizes(self, payouts: Prizes | None, players: int) -> list[float]:
        """The prizes to use. Typed ones may be in any unit, and may leave out the places that are paid already."""
        typed = given_payouts(payouts, self.config, is_one_table=True)
        if typed is None:
            return list(self.structure.payouts)
        left, wanted = np.pad(typed.prizes, (0, players))[:players], self.structure.prize_shares[:players]
        if np.abs(left / left.sum() - wanted / wanted.sum()).max() > _PRIZE_ROUNDING:
            cause = f"{prizes_in_words(typed.prizes)} are not in the run's proportions"
            raise self._refusal(cause, "Leave out the payouts")
        return typed.prizes

    def _level(self, table: TypedTable, named: int | None) -> int:
        """The level that the table is at, counted from 1."""
        all_blinds = self.structure.all_blinds
        posted = tuple(table.blinds.amounts)
        alike = (blinds for blinds in all_blinds if tuple(amount * table.scale for amount in blinds.amounts) == posted)
        matches = [blinds.level + 1 for blinds in alike if blinds.ante_first == table.blinds.ante_first]
        typed = table.blinds.in_words(table.scale)
        if named is not None and named not in matches:
            cause = f"Level {named} is {self.structure.blinds_at(named)}, not {typed}"
            raise self._refusal(cause, "Give --level alone, with no blinds and no ante")
        if not matches:
            levels = "; ".join(map(str, all_blinds)) if len(all_blinds) <= _MOST_LEVELS_LISTED else "see config.toml"
            raise self._refusal(f"No level has blinds of {typed}", f"Give --level, from 1 ({levels})")
        if named is None and len(matches) > 1:
            raise InputError(
                f"Levels {matches[0]} and {matches[1]} both have blinds of {typed}. Say which with --level."
            )
        return named or matches[0]

    def _clock(self, level: int, hands_left: int | None, *, is_start: bool) -> tuple[int, int | None]:
        """The hands that have been played, and those left at this level. The last level has no end."""
        lengths = self.structure.hands_by_level
        earlier, length = sum(lengths[: level - 1]), lengths[level - 1]
        if hands_left is not None and (type(hands_left) is not int or hands_left < 1):
            raise InputError(
                f"--hands-left is {shorten(repr(hands_left))}. Give a whole number, with 1 for the last hand."
            )
        if level == len(lengths):
            if hands_left is not None:
                report_ignored("Not used, since the blinds rise no more: hands_left.")
            return earlier, None
        hands_left = hands_left or (length if is_start else (length + 1) // 2)
        if hands_left > length:
            raise InputError(
                f"--hands-left is {hands_left:,}, and level {level} has {length:,} hands. Give at most that."
            )
        return earlier + length - hands_left, hands_left

    def _clock_in_words(self, level: int, hands_left: int | None, *, is_assumed: bool) -> str:
        if hands_left is None:
            return f"This is level {level}, and the blinds rise no more."
        when = "after this hand" if hands_left == 1 else f"after {hands_left} hands, this one included"
        if is_assumed:
            return f"This is level {level}, taken as half over: the blinds rise {when}. --hands-left says otherwise."
        return f"This is level {level}, and the blinds rise {when}."

    def _hero(self, seat: int | str | None, players: int, acting: int) -> int:
        turn = acting if seat is None else _turn_of(seat, players)
        if self._run.field:
            return turn
        if seat is not None:
            report_ignored(f"Not used, since {self.name} played its own kind and no seat has an edge: seat.")
        return NO_HERO

    def _accuracy_in_words(self, found: RunValues, hero: int) -> list[str]:
        accuracy = found.accuracy
        notes = [
            f"On {accuracy.tournaments:,} fresh tournaments, these values miss what {'a' if hero == NO_HERO else 'that'} "
            f"player goes on to win by {_in_words(accuracy.error)} of the prizes, and ICM misses it by "
            f"{_in_words(accuracy.icm_error)} [root mean squares, 95% intervals]."
        ]
        if not found.is_stored:
            notes.append(
                f"Warning: the fit could not be written to {self.name}, so the next command will make it again. "
                "Copy the run to a folder that you can write to."
            )
        return notes


def check_one_plain_table(**arguments: object) -> None:
    """Refuse any of these arguments that is given together with --values."""
    for name, given in arguments.items():
        if given is not None:
            raise InputError(
                f"--values does not combine with --{name.replace('_', '-')}: a run plays one table with no bounties, so its "
                "values know of nothing else. Leave out one of the two."
            )


def _turn_of(seat: int | str, players: int) -> int:
    names = [seat_name(players, turn) for turn in range(players)]
    turns = turns_by_name(players) | {str(turn + 1): turn for turn in range(players)}
    if (turn := turns.get(str(seat).strip().upper())) is None:
        raise InputError(
            f"--seat is {shorten(str(seat))!r}. Give one of {', '.join(names)}, or a stack's number from 1 to {players}."
        )
    return turn


def _in_words(error: Estimate) -> str:
    return f"{error.mean:.3%} ({error.low:.3%} to {error.high:.3%})"
