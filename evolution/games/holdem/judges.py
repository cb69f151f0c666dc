"""Judges that share nothing with training: the exact three-seat response, and the solver on the spots that a player meets."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from evolution.core.errors import InputError
from evolution.core.findings import Finding, Section, TextTable
from evolution.core.intervals import skewed
from evolution.core.progress import OnProgress, note_work
from evolution.core.seeds import Seed
from evolution.games.holdem.spots import decision_name
from evolution.games.holdem.values.of_run import ValuedRun
from evolution.games.holdem.values.worth import FittedWorth
from poker.holdem.cards.deck import PRIOR
from poker.holdem.engine.structure import Structure
from poker.holdem.solving.card_removal import Flow
from poker.holdem.solving.equilibrium import solve_hand
from poker.holdem.solving.gains import regrets
from poker.holdem.solving.hand_tree import Actions, HandTree, OneHand, ranges_in
from poker.holdem.solving.three_seats import ExactGain, exact_gain, gain_against, why_not_exact
from poker.holdem.solving.worth import Icm
from poker.holdem.strategies import forms
from poker.holdem.strategies.play import trace_tournament
from poker.holdem.text.names import seat_name

_GAMES_A_SPOT, _FEWEST_SPOTS, _MOST_SPOTS = 10_000, 10, 200
_COSTLIEST = 5
_GOAL = 2e-5  # of the prizes: the solver's gap, far under what is measured


def judgements(
    player: forms.Compilable, name: str, structure: Structure, budget: int, seed: Seed, progress: OnProgress
) -> list[Finding]:
    form, structure = player.compiled(structure), structure.model_copy(update={"seat": None})
    found = []
    if structure.seats == 3:
        progress("Finding the exact best response", None)
        found.append(_exact(form, name, structure))
    progress("Solving the spots that it meets", None)
    spots = min(max(budget // _GAMES_A_SPOT, _FEWEST_SPOTS), _MOST_SPOTS)
    return [*found, _distance(form, name, structure, spots, seed)]


def _exact(form: forms.Form, name: str, structure: Structure) -> Finding:
    is_drawn = len(form.weights) > 1 or isinstance(form, forms.RandomGenes)
    why = why_not_exact(structure)
    if not why and is_drawn:
        why = "the player is drawn anew for each tournament"
    if why:
        text = f"There is no exact best response here: {why}."
        return Finding.of({"exact_gain": None, "not_exact": why}, name, Section(text=[text]))
    return _gain_finding(exact_gain(form, structure, partial(note_work, "states")), name)


def judge_solved(run: str, progress: OnProgress) -> Finding:
    """The strategy that solves each hand under the run's values."""
    valued = ValuedRun(run)
    structure = valued.structure
    why = "the run was trained against a field, whose play is no part of a solved hand" if valued.field else ""
    if why := why or why_not_exact(structure):
        raise InputError(f"Only an exact best response can judge solved hands, and {why}. Leave out --values.")
    worth = FittedWorth(valued.values(progress).fitted, structure.prize_shares)
    progress("Solving every hand, and finding the exact best response", None)
    gain = gain_against(lambda tree: solve_hand(tree, worth).ranges, structure, partial(note_work, "states"))
    return _gain_finding(gain, run, f"Two players solve every hand under the values of {run}.")


def _gain_finding(gain: ExactGain, name: str, *before: str) -> Finding:
    text = (
        f"An exact best response for the whole tournament gains {gain.start:.3%} of the prizes from the starting stacks, "
        f"and {gain.worst:.3%} from the worst of {gain.states:,} states: the {seat_name(3, gain.worst_turn)}, with stacks "
        f"of {_listed(gain.worst_stacks)}. The last two players are taken to share their prizes by their chips."
    )
    return Finding.of({"exact_gain": gain._asdict()}, name, Section(text=[*before, text]))


class _CostlySpot(NamedTuple):
    loss: float  # a hand, in this spot
    hand: OneHand
    after: Actions
    share: float
    solved_share: float


def _distance(form: forms.Form, name: str, structure: Structure, count: int, seed: Seed) -> Finding:
    """One hand from each of some tournaments among its copies. High blinds cost most, so those are drawn most."""
    losses, costly, generator, icm = np.zeros(count), [], seed.generator(), Icm(structure.prize_shares)
    for number, tournament_seed in enumerate(seed.tables(count)):
        note_work("spots", number + 1, count)
        hands = trace_tournament(structure, [form] * structure.seats, tournament_seed)
        odds = np.array([hand.blinds[1] for hand in hands]) / sum(hand.blinds[1] for hand in hands)
        drawn = generator.choice(len(hands), p=odds)
        tree = HandTree(OneHand(hands[drawn].stacks, structure.blinds_at(hands[drawn].level)))
        solution = solve_hand(tree, icm, goal=_GOAL)
        chances = ranges_in(tree, form, structure, hands[drawn].level)
        reach, _ = Flow(tree, chances).chances()
        by_decision = (regrets(solution.gains, chances) * reach).sum(axis=1)
        losses[number] = by_decision.sum() / structure.seats / odds[drawn]
        for worst in np.argsort(by_decision)[-1:]:
            shares = chances[worst] @ PRIOR, solution.ranges[worst] @ PRIOR
            costly.append(_CostlySpot(by_decision[worst], tree.hand, tree.decisions[worst].after, *shares))
    loss, costly = skewed(losses), sorted(costly, key=lambda spot: -spot.loss)[:_COSTLIEST]
    text = (
        f"Against `solve`, over {count} spots that it met among its copies, {name} loses {loss.mean:.2%} of the prizes a "
        f"tournament ({loss.low:.2%} to {loss.high:.2%}). That is a distance from one-hand ICM play, and not a leak: a "
        "player who knows its edge, its opponents or the next blinds should differ from it."
    )
    rows = []
    for spot in costly:
        where = f"{_listed(spot.hand.stacks)} at {spot.hand.blinds}", decision_name(len(spot.hand.stacks), spot.after)
        rows.append([*where, f"{spot.share:.0%}", f"{spot.solved_share:.0%}", f"{spot.loss:.3%}"])
    table = TextTable(
        title="The costliest spots", columns=["Stacks", "Decision", "All-in", "Solved", "Loss"], rows=rows
    )
    spots = [
        {"stacks": list(hand.stacks), "level": hand.blinds.level + 1, "after": list(after)}
        | {"loss": float(cost), "share": float(share), "solved_share": float(solved)}
        for cost, hand, after, share, solved in costly
    ]
    figures = {"solver_loss": loss.as_json() | {"spots": count, "costliest": spots}}
    return Finding.of(figures, name, Section(text=[text], tables=[table]))


def _listed(stacks: Sequence[int]) -> str:
    return ",".join(map(str, stacks))
