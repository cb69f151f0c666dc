"""A run's result against each opposition that it names, on fresh deals."""

from collections.abc import Mapping

from evolution.core.arena import Score
from evolution.core.intervals import mean_of
from evolution.core.players import Player
from evolution.core.seeds import Seed
from evolution.files.run_records import FinalScore
from evolution.play.runner import GameRunner
from evolution.play.scoring import default_games, score
from evolution.players.exports import to_document
from evolution.players.loading import short_names
from evolution.runs.config import Config


def fresh_scores(config: Config, runner: GameRunner, player: Player, deals: str = "verdict") -> dict[str, Score]:
    """The player's score against each opposition that the run names, on the deals of that name."""
    scores = {}
    for number, name in enumerate(dict.fromkeys([*config.plan.opponent_names, *config.awareness.against])):
        opposition = config.players[name]
        games = config.awareness.final or default_games(config.arena, opposition.players)
        scores[name] = score(runner, player, opposition, games=games, seed=Seed(config.plan.seed) / deals / number)
    return scores


def final_scores(config: Config, fresh: Mapping[str, Score]) -> tuple[list[FinalScore], FinalScore | None]:
    """The `fresh_scores` as a result keeps them and, if selection drew from several tables, their weighted mean."""
    arena, weights = config.arena, config.plan.table_weights
    shares = {name: weight / sum(weights.values()) for name, weight in weights.items()}
    met = [to_document(arena, rival) for opposition in config.opponents for rival in opposition.players]
    scores = []
    for (name, result), label in zip(fresh.items(), short_names(arena, list(fresh)), strict=True):
        opposition = config.players[name]
        by_role = zip(arena.roles, result.roles, strict=False)
        final = FinalScore(
            against=label,
            met_in_selection=any(to_document(arena, rival) in met for rival in opposition.players),
            figures=arena.figures(result),
            summary=arena.show_estimate(result.payoff),
            remarks=arena.remarks(result),
            mean=result.payoff.mean,
            share=shares.get(name),
            roles={role.name: arena.show_estimate(part.payoff) for role, part in by_role},
        )
        scores.append(final)
    if len(shares) < 2:
        return scores, None
    payoff = mean_of([fresh[name].payoff for name in shares], list(shares.values()))
    return scores, FinalScore(
        against=config.opponents[0].name,
        met_in_selection=True,
        figures=payoff.as_json(),
        summary=arena.show_estimate(payoff),
        remarks=[],
        mean=payoff.mean,
    )
