"""A run's diagnostics, in words, tables and pictures."""

from typing import Any

import numpy as np

from evolution.analysis.cross_play import Course, course, cross_play, role_against_others
from evolution.analysis.genes import STEP, Change, gene_changes, gene_uses
from evolution.analysis.luck import selection_luck
from evolution.core.arena import Arena
from evolution.core.arrays import Array
from evolution.core.findings import Finding, Heatmap, Picture, Section, TextTable
from evolution.core.players import Player, join_genomes
from evolution.core.seeds import Seed
from evolution.files.run_folder import Run
from evolution.play.runner import GameRunner
from evolution.reporting.round_robin import no_cycle
from evolution.runs.launching import stored_config, with_stored_players
from evolution.runs.loop import RunLoop
from evolution.search.schedulers.populations import PopulationScheduler

SNAPSHOTS = 12
_EXACT_SNAPSHOTS = 40  # of a CIAO plot, where a cell costs one game
_LUCK_SAMPLE, _LUCK_ROUNDS = 36, 30
_MEANINGS = {
    "cycles": "Played against one another, the generations cycle: each of three beats one of the others and loses to the third.",
    "progresses": "Played against one another, later generations keep beating earlier ones, with no significant cycle.",
    "regresses": "Played against one another, later generations keep losing to earlier ones, with no significant cycle.",
    "drifts": "Played against one another, the generations drift: they neither keep gaining, nor keep losing, nor cycle.",
    "unclear": "There were too few games to tell whether later generations beat earlier ones, or cycle. Raise --budget.",
}


def diagnose(run: Run, *, games: int, seed: Seed, jobs: int | None = None) -> Finding:
    """Diagnose a run in about `games` games: most for cross-play, and the rest for the champion's genes and for luck."""
    loop = RunLoop(with_stored_players(run, stored_config(run)), jobs)
    parts = [run_course(loop.test_runner, run, games=games // 2, seed=seed / "cross-play")]
    for_genes = games // 3
    if len(loop.arena.roles) > 1 and run.result.generations > 1:
        for_genes = games // 6
        parts.append(_ciao(loop.test_runner, run, games // 6, seed / "ciao"))
    if run.manifest.display.gene_labels:
        parts.append(_genes(loop.test_runner, np.array(run.result.player["genes"], float), for_genes, seed / "genes"))
    if not loop.arena.is_exact:
        parts += _luck(loop, run, games // 6, seed / "luck")
    figures = {key: value for part in parts for key, value in part.figures.items()}
    return Finding.of(figures, "Diagnostics", *(section for part in parts for section in part.page.sections))


def run_course(runner: GameRunner, run: Run, *, games: int, seed: Seed) -> Finding:
    arena, last, title = runner.arena, run.result.generations, "Progress, cycles or drift"
    generations = _evenly_up_to(last, SNAPSHOTS)
    if len(generations) < 4:
        return Finding.of({"verdict": None}, title, Section(title=title, text=["It takes four generations to tell."]))
    players = [Player(str(generation), run.parents(generation)) for generation in generations]
    table = cross_play(runner, players, games=games // len(players) // (len(players) - 1), seed=seed)
    found, names = course(table, arena), [player.name for player in players]
    late = np.abs(table.edges[found.first :, found.first :]).max()
    heatmap = Heatmap(
        x_label="the other generation",
        y_label="generation",
        scale_label=f"edge in {arena.payoff_name}",
        values=table.edges,
        rows=names,
        columns=names,
        centre=0,
        limits=(-1.5 * late, 1.5 * late),
        cell_format="z.1%" if arena.is_share else "z.3f",
    )
    caption = (
        "How much more the row's parents gain at a table of the column's than the reverse, halved. A gain is over what "
        "the hosts get there themselves. Steady progress is blue below the diagonal; a cycle makes stripes along it."
    )
    text = [_MEANINGS[found.verdict], *_evidence(arena, found, names)]
    if not found.trios:
        text.append(no_cycle(arena, table))
    section = Section(title=title, text=text, pictures=[Picture(name="cross-play", caption=caption, panels=[heatmap])])
    trios = [[generations[index] for index in trio] for trio in found.trios]
    figures: dict[str, Any] = {"verdict": found.verdict, "trios": trios, "gains": found.gains, "losses": found.losses}
    figures |= {"pairs": found.pairs, "trend": found.trend.as_json()}
    figures |= {"smallest_cycle": table.smallest_cycle, "smallest_trend": found.smallest_trend}
    return Finding.of(figures, title, section)


def _evenly_up_to(last: int, most: int) -> list[int]:
    return list(np.unique(np.linspace(1, last, most).round().astype(int)).tolist())


def _ciao(runner: GameRunner, run: Run, games: int, seed: Seed) -> Finding:
    """Cliff and Miller's plot: each generation of one role against each of the others."""
    arena, title = runner.arena, "Role against role"
    generations = _evenly_up_to(run.result.generations, _EXACT_SNAPSHOTS if arena.is_exact else SNAPSHOTS)
    players = [Player(str(generation), run.parents(generation)) for generation in generations]
    names = [player.name for player in players]
    is_duel = len(arena.seats) == 2 and arena.is_zero_sum  # the second role's plot would only mirror the first's
    shown = range(1 if is_duel else len(arena.roles))
    each = runner.games(games // len(shown) // len(players) ** 2)
    payoffs, panels = [], []
    for role in shown:
        name = arena.roles[role].name
        others = arena.roles[1 - role].name if len(arena.seats) == 2 else "the other seats"
        payoffs.append(role_against_others(runner, players, role, games=each, seed=seed / role))
        panels.append(
            Heatmap(
                title=f"{name} against {others}",
                x_label=f"generation of {others}",
                y_label=f"generation of {name}",
                scale_label=f"{arena.payoff_name}, for {name}",
                values=payoffs[-1],
                rows=names,
                columns=names,
                centre=float(np.median(payoffs[-1].diagonal())),
            )
        )
    basis = "exact" if arena.is_exact else f"from {each:,} {arena.game_name}s, on the same deals"
    caption = (
        f"A CIAO plot: what one generation's parents get against another's. Each cell is {basis}, and colours diverge "
        "from the usual result within a generation. An arms race is blue below the diagonal and red above it; a cycle "
        "makes bands along it, and stripes across or down show that only one side's generation matters."
    )
    picture = Picture(name="ciao", caption=caption, panels=list(panels), columns=min(len(panels), 2))
    by_role = {arena.roles[role].name: payoffs[role].tolist() for role in shown}
    figures = {"ciao": {"generations": generations, "games": each, "payoffs": by_role}}
    return Finding.of(figures, title, Section(title=title, pictures=[picture]))


def _evidence(arena: Arena, found: Course, names: list[str]) -> list[str]:
    text = [
        f"From generation {names[found.first]} on there are {found.pairs} pairs of snapshots. The later is significantly "
        f"better in {found.gains} and worse in {found.losses}, and its mean edge is {arena.show_estimate(found.trend)}. "
        f"Intransitive trios that are significant at 5% over all the pairs: {len(found.trios)}."
    ]
    if found.verdict == "drifts" and found.has_trend:
        text.append(
            f"So on balance it has {'risen' if found.trend.mean > 0 else 'fallen'}, but slightly or unsteadily."
        )
    elif found.verdict in ("drifts", "unclear") and found.smallest_trend:
        text.append(
            f"A mean edge of {arena.show(found.smallest_trend)}, either way, would have shown four times in five."
        )
    for a, b, c in ([names[index] for index in trio] for trio in found.trios[:3]):
        text.append(f"Generation {a} beats {b}, which beats {c}, which beats {a}.")
    return text


def _genes(runner: GameRunner, genes: Array, games: int, seed: Seed) -> Finding:
    arena, each = runner.arena, games // (2 * len(genes) + 1)
    uses = gene_uses(runner, genes, games=each // 4, seed=seed / "uses")
    changes = gene_changes(runner, genes, games=each, seed=seed / "changes")

    def shown(change: Change | None) -> str:
        return "" if change is None else f"to {change.to:.3g}: {arena.show_estimate(change.effect)}"

    rows = [
        [label, f"{genes[gene]:.3g}", *([] if uses is None else [f"{uses[gene]:.3f}"]), *map(shown, changes[gene])]
        for gene, label in enumerate(arena.labels)
    ]
    idle = sum(all(c.effect.low <= 1e-9 and c.effect.high >= -1e-9 for c in moves if c) for moves in changes)
    text = (
        f"Each gene is moved {STEP:.0%} of its span down and up, at a table of the champion and on the champion's own "
        f"deals. For {idle} of the {len(genes)}, neither move makes a measurable difference, so those are free to drift."
    )
    columns = ["Gene", "Value", *([] if uses is None else [f"Uses a {arena.game_name}"]), "Moved down", "Moved up"]
    figures = {"gene_uses": None if uses is None else uses.tolist()}
    effects = [[change and {"to": change.to, **change.effect.as_json()} for change in moves] for moves in changes]
    section = Section(title="Which genes matter", text=[text], tables=[TextTable(columns=columns, rows=rows)])
    return Finding.of(figures | {"gene_changes": effects}, "Genes", section)


def _luck(loop: RunLoop, run: Run, games: int, seed: Seed) -> list[Finding]:
    arena, scheduler, checkpoint = loop.arena, loop.scheduler, run.checkpoint()
    if checkpoint is None or not isinstance(scheduler, PopulationScheduler) or not loop.fits(checkpoint):
        return []
    if scheduler.has_only_centres:
        return []
    rule, state = scheduler.matchmaking, loop.state_at(checkpoint)
    genomes = join_genomes(scheduler.populations(state, checkpoint.generation + 1))[:_LUCK_SAMPLE]
    each, same_deals = rule.fitness_sample
    rounds = min(max(games // each // len(genomes), 6), _LUCK_ROUNDS)
    rivals = rule.playoff_rivals(state.matchmaking, genomes)
    luck = selection_luck(
        scheduler.runner,
        genomes,
        rivals,
        fitness_of=rule.fitness_of,
        games=each,
        same_deals=same_deals,
        rounds=rounds,
        seed=seed,
    )
    text = (
        f"{len(genomes)} of the last population played {each:,} {arena.game_name}s each against {rivals.name}, {rounds} times "
        f"over. Luck makes {luck.share:.0%} of the variance in their fitness. The best of a round seems to lead the mean "
        f"by {arena.show_estimate(luck.apparent_lead)}; on fresh deals it leads by {arena.show_estimate(luck.real_lead)}."
    )
    return [Finding.of({"luck": luck.share}, "Luck", Section(title="How much of selection is luck", text=[text]))]
