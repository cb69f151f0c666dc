"""Playing a game that is too large to list: in one compiled loop, or by stepping many games side by side in Python."""

from typing import NamedTuple

import numpy as np

from evolution.core.arrays import Array
from evolution.turns import kernels
from evolution.turns.kernels import Decisions
from evolution.turns.rules import CHANCE, OVER, Rules, State, Turn
from evolution.turns.seating import Seating, workspace

_CELLS_AT_ONCE = 2**22  # of the observations that wait side by side
_OPENED_SHARE = 0.85  # of the games in training
_MULTIPLIER, _INCREMENT, _WORD = 6364136223846793005, 1442695040888963407, 2**64  # Knuth's generator, for chance moves


class Played(NamedTuple):
    payoffs: Array  # (games, seats)
    decisions: Decisions  # empty, unless they were asked for


def play_games(
    rules: Rules,
    seating: Seating,
    occupants: Array,
    seeds: Array,
    *,
    most_openings: int = 0,
    expected_decisions: int = 0,
) -> Played:
    """A game for each seed, among the (games, seats) of `occupants`. It records their decisions if some are expected.

    Most games open with 1 to `most_openings` random moves, which are no decisions.
    """
    openings = np.zeros(len(seeds), np.int64)
    if most_openings:
        drawn = kernels.draws(seeds, kernels.OPENING, 0) / _OPENED_SHARE
        openings = np.where(drawn < 1, 1 + drawn * most_openings, 0).astype(np.int64)
    games = _Games(rules, seating, seating.choosers(occupants, seeds), seeds, openings)
    if rules.compiled and not seating.asked:
        played = _play_compiled(games, expected_decisions)
    else:
        played = _play_stepped(games, records=bool(expected_decisions))
    rules.check_payoffs(played.payoffs)
    return played


def count_choices(played: Played) -> Array:
    """(3, games, seats): a seat's decisions, and those in which it took its first legal action, or its last."""
    record, counts = played.decisions, np.zeros((3, *played.payoffs.shape))
    first, last = record.legal.argmax(axis=1), record.legal.shape[1] - 1 - record.legal[:, ::-1].argmax(axis=1)
    for count, is_counted in zip(counts, (True, record.actions == first, record.actions == last), strict=True):
        np.add.at(count, (record.games, record.seats), is_counted)
    return counts


class _Games(NamedTuple):
    rules: Rules
    seating: Seating
    choosers: Array  # (games, seats)
    seeds: Array  # (games,)
    openings: Array  # (games,): how many random moves open each


def _blank_record(rules: Rules, size: int) -> Decisions:
    games, seats, actions = (np.empty(size, np.int64) for _ in range(3))
    observations, legal = np.empty((size, rules.observation_size), np.float32), np.empty((size, rules.actions), bool)
    return Decisions(games, seats, actions, observations, legal)


def _check(rules: Rules, code: int) -> None:
    if code < 0:
        raise {
            kernels.ENDLESS: rules.endless,
            kernels.NOT_FINITE: rules.not_finite,
            kernels.NO_ACTION: rules.no_action,
            kernels.BAD_TURN: rules.bad_turn,
            kernels.BAD_CHANCES: rules.bad_chances,
        }[code]()


def _play_compiled(games: _Games, room: int) -> Played:
    rules, compiled = games.rules, games.rules.compiled
    assert compiled is not None
    payoffs, record = np.empty(games.choosers.shape), _blank_record(rules, room)
    try:
        count = kernels.play_compiled(
            compiled.functions,
            compiled.first_state,
            compiled.outcomes,
            rules.longest,
            games.seating.networks,
            games.choosers,
            games.seeds,
            games.openings,
            workspace(rules.actions),
            payoffs,
            record,
        )
    except IndexError as error:
        raise rules.fault(
            "a compiled rule used an index past the end of its array",
            "Check the state's length, `actions` and `observation_size`.",
        ) from error
    _check(rules, count)
    if count > room > 0:  # the same seeds play the same games again
        return _play_compiled(games, count)
    return Played(payoffs, Decisions(*(column[:count] for column in record)))


def _play_stepped(games: _Games, *, records: bool) -> Played:
    rules, payoffs = games.rules, np.empty(games.choosers.shape)
    at_once = max(min(rules.most_at_once, _CELLS_AT_ONCE // max(rules.observation_size, 1)), 1)
    rounds = [_blank_record(rules, 0)]
    for first in range(0, len(payoffs), at_once):
        wave = range(first, min(first + at_once, len(payoffs)))
        _play_wave(games, wave, payoffs, rounds if records else None)
    return Played(payoffs, Decisions(*map(np.concatenate, zip(*rounds, strict=True))))


def _play_wave(games: _Games, wave: range, payoffs: Array, record: list[Decisions] | None) -> None:
    """Each round takes every unfinished game to its next turn, and then asks all the networks in one call."""
    rules, observer = games.rules, games.rules.new_observer()
    observe, seen = observer.set_from, observer.tensor.data
    first_words = (kernels.draws(games.seeds[wave], kernels.DEALING, 0) * 2.0**53).astype(np.int64).tolist()
    dealers = dict(zip(wave, first_words, strict=True))
    states = {game: rules.new_state(word % 2**31) for game, word in dealers.items()}  # Hanabi takes no larger seed
    work, waiting = workspace(rules.actions), list(wave)
    for move in range(rules.longest + 1):
        playing, turns, legal, ends, observations = [], [], [], [], bytearray()  # type: ignore[var-annotated]
        for game in waiting:
            state = states[game]
            seat = state.current_player()
            if seat < 0:
                seat, dealers[game] = _deal(rules, state, seat, dealers[game])
                if seat == OVER:
                    payoffs[game] = states.pop(game).returns()
                    continue
            observe(state, seat)
            observations += seen
            legal += state.legal_actions()
            ends.append(len(legal))
            playing.append(game)
            turns.append(seat)
        if not playing:
            return
        waiting, rows, seats = playing, np.array(playing), np.array(turns)
        tensors = np.frombuffer(observations, np.float32).reshape(len(rows), -1)
        choosers = np.where(move < games.openings[rows], kernels.RANDOM_PLAYER, games.choosers[rows, seats])
        listed, list_ends, seeds = np.array(legal, np.int64), np.array(ends), games.seeds[rows]
        if len(listed) and not 0 <= listed.min() <= listed.max() < rules.actions:
            raise rules.fault(
                f"a legal action is outside 0 to {rules.actions - 1}", "Number every action in that range."
            )
        actions = kernels.choose_actions(
            games.seating.networks, choosers, tensors, listed, list_ends, seeds, seats, move, work
        )
        _check(rules, int(actions.min()))
        if record is not None or games.seating.asked:
            counts = np.diff(list_ends, prepend=0)
            is_legal = np.zeros((len(rows), rules.actions), bool)
            is_legal[np.repeat(np.arange(len(rows)), counts), listed] = True
            for place in np.flatnonzero(choosers < kernels.RANDOM_PLAYER):
                (drawn,) = kernels.draws(seeds[place : place + 1], kernels.FIRST_SEAT + turns[place], move)
                turn = Turn(tensors[place].copy(), is_legal[place].copy(), turns[place])
                actions[place] = games.seating.asked[choosers[place]].choose(states[playing[place]], turn, drawn)
            if record is not None:
                is_choice = (counts > 1) & (move >= games.openings[rows])
                record.append(Decisions(*(column[is_choice] for column in (rows, seats, actions, tensors, is_legal))))
        for game, action in zip(playing, actions.tolist(), strict=True):
            states[game].apply_action(action)
    raise rules.endless()


def _deal(rules: Rules, state: State, seat: int, word: int) -> tuple[int, int]:
    """Make any chance moves. Returns whose turn it then is, and the state of the game's generator."""
    for _ in range(rules.longest):
        if seat != CHANCE:
            return seat, word
        word = (word * _MULTIPLIER + _INCREMENT) % _WORD
        left = word / _WORD
        for outcome, chance in state.chance_outcomes():
            if chance:
                drawn, left = outcome, left - chance
                if left < 0:
                    break
        state.apply_action(drawn)
        seat = state.current_player()
    raise rules.endless()
