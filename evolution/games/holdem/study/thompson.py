"""Thompson, Levine and Wotherspoon, "Evolution of Counter-Strategies" (2008): every experiment, run again."""

import math
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from evolution.api.evolving import evolve
from evolution.core.arena import Batch
from evolution.core.arrays import Array
from evolution.core.findings import Finding, Section, TextTable
from evolution.core.intervals import Z95, Estimate, difference, least, proportion, ratio
from evolution.core.players import Mixture, Opposition, Player, Script
from evolution.files.run_folder import Run
from evolution.games.holdem.arena import HoldemArena
from evolution.games.holdem.study import thompson_genes as genes
from evolution.play.runner import GameRunner
from evolution.play.scoring import score
from evolution.players.loading import load_player
from evolution.players.sources import classify
from evolution.reporting.claims import Claims, StudyOptions
from evolution.reporting.diagnostics import run_course
from evolution.reporting.run_pictures import fitness_picture
from poker.holdem.engine.structure import Structure
from poker.holdem.strategies.rules import SCRIPTS, RuleBook, script

_LOOSELY = 0.1  # the paper gives one run and no interval, under blinds that it does not print
_LEVELS = Structure().levels
OTHER_BLINDS: dict[str, Any] = {
    "doubled blinds": [[2 * small, 2 * big] for small, big, _ in _LEVELS],
    "halved blinds": [[small // 2, small // 2 * 2] for small, _, _ in _LEVELS],
    "antes from level 5": [[small, big, small // 4 * (level >= 4)] for level, (small, big, _) in enumerate(_LEVELS)],
}


@dataclass
class Laboratory:
    options: StudyOptions
    folder: Path
    runs: list[Run] = field(default_factory=list)

    def size(self, quick: int, full: int) -> int:
        return quick if self.options.quick else full

    def evolve(self, what: str, evolution: dict[str, Any], *, test: str | None = None, levels: Any = _LEVELS) -> Run:
        self.options.progress(what, None)
        seed = (self.options.seed / what).value % 2**63
        awareness = {"against": [test] if test else [], "every": self.size(4, 20), "tournaments": self.size(250, 1000)}
        config = {
            "game": {"levels": levels},
            "evolution": {"seed": seed, "playoff": self.size(100_000, 1_000_000)} | evolution,
            "awareness": awareness | {"final": 1000},
        }
        out, jobs = self.folder / str(len(self.runs)), self.options.jobs

        def progress(_: object) -> None:
            self.options.progress(what, None)

        self.runs.append(
            evolve("holdem", preset="paper", config=config, out=out, jobs=jobs, plots=None, progress=progress)
        )
        return self.runs[-1]

    def against(self, what: str, opponents: str, *, start: Run | None = None, levels: Any = _LEVELS) -> Run:
        settings = {"method": "fixed", "against": [opponents], "generations": self.size(20, 40), "tournaments": 400}
        return self.evolve(what, settings | ({"from": classify(champion(start)).name} if start else {}), levels=levels)

    def rate(self, player: Player, opponents: str | Opposition, *, levels: Any = _LEVELS) -> Estimate:
        arena = HoldemArena(Structure(levels=levels))
        table = load_player(arena, opponents) if isinstance(opponents, str) else opponents
        seed, games = self.options.seed / "rate" / table.name, self.size(20_000, 50_000)
        return score(GameRunner(arena, self.options.jobs), player, table, games=games, seed=seed).payoff


def champion(run: Run) -> list[float]:
    return list(run.result.player["genes"])


def _player(run: Run) -> Player:
    return Player.of_genes("champion", champion(run))


def _shown(estimate: Estimate) -> str:
    return f"{estimate.mean:.1%} ± {(estimate.high - estimate.low) / 2:.1%}"


def study(options: StudyOptions) -> Finding:
    claims = Claims(genes.PAPER)
    with TemporaryDirectory() as folder:
        lab = Laboratory(options, Path(folder))
        paper = {"generations": lab.size(30, 230)}
        trained = lab.against("Evolving against the scripts", "mixed")
        first = lab.evolve("The first co-evolution", paper, test="mixed")
        seeded = lab.against("Evolving against random players, seeded", "random", start=first)
        unseeded = lab.against("Evolving against random players", "random")
        second = lab.evolve("The second co-evolution", paper, test=classify(champion(seeded)).name)
        _table_iii(claims, lab, trained)
        sections = [
            _first_coevolution(claims, lab, first),
            _against_random(claims, lab, trained, seeded, unseeded),
            *_second_coevolution(claims, lab, second),
            *genes.gene_studies(claims, trained, second, [first, second]),
            _assumptions(claims, lab, trained, first),
        ]
    introduction = [
        "The paper prints neither its blinds nor its Kill Phil table, so ours are assumptions; the last section tries "
        f"others. A win rate agrees if it is within {_LOOSELY:.0%} of the printed one. Evolved genes come from one run each, as the paper's do.",
        *(["This is the quick study, with runs an eighth of the paper's length."] if options.quick else []),
    ]
    return claims.finding("Thompson, Levine and Wotherspoon: co-evolution in Hold'em", introduction, sections)


def _claim_rate(claims: Claims, title: str, ours: Estimate) -> None:
    claims.near(title, ours, _shown(ours), share=_LOOSELY)


def _table_iii(claims: Claims, lab: Laboratory, trained: Run) -> None:
    random = load_player(HoldemArena(), "random").players[0]
    for name in SCRIPTS:
        ours, baseline = lab.rate(_player(trained), name), lab.rate(random, name)
        _claim_rate(claims, f"The win rate against {name} of a player trained on a mixed table of the scripts", ours)
        _claim_rate(claims, f"The win rate against {name} of a random player", baseline)
        gain = Estimate(*np.subtract(ratio(ours, baseline), 1))
        title = f"How much more often a player trained on the scripts wins against {name} than a random one"
        claims.near(title, gain, f"{gain.mean:.0%}", share=0.2)
        printed_rate = lab.rate(Player.of_genes("Table V", genes.TABLE_V_SCRIPT_TRAINED), name)
        _claim_rate(
            claims, f"The win rate against {name} of the script-trained chromosome that the paper prints", printed_rate
        )


def _global_curve(run: Run) -> Array:
    """(checkpoints, 3): the parents' mean, low and high."""
    history = run.history()
    curve = np.column_stack([history[f"global1_mean{end}"] for end in ("", "_low", "_high")])
    return np.asarray(curve[~np.isnan(curve[:, 0])])


def _figure(run: Run, number: int, text: str) -> Section:
    picture = fitness_picture(run.history(), run.manifest.display, name=f"figure-{number}")
    return Section(title=f"Figure {number}", text=[text], pictures=[picture])


def _first_coevolution(claims: Claims, lab: Laboratory, run: Run) -> Section:
    curve = _global_curve(run)
    ours = f"at the mixed table, {curve[0, 0]:.1%} at first and {curve[-1, 0]:.1%} at last"
    learned = difference(Estimate(*curve[-1]), Estimate(*curve[0]))
    claims.bounded("Co-evolution, tested at a mixed table of the scripts, learns nothing", learned, ours)
    best = run.history()["local_best"][run.result.generations // 4 :]
    link, margin = float(np.corrcoef(best[:-1], best[1:])[0, 1]), Z95 / math.sqrt(len(best))
    ours = f"the best swings from {best.min():.1%} to {best.max():.1%}, with a correlation of {link:z.2f} ± {margin:.2f} from one generation to the next"
    flux = Estimate(link, link - margin, link + margin)
    claims.bounded("In co-evolution, the best local fitness is in flux beyond its luck", flux, ours)

    arena, seed = HoldemArena(), lab.options.seed / "table IV"
    genomes = np.vstack([champion(run), arena.roles[0].space.sample(9, seed.generator())])
    batch = Batch(entrants=Mixture.each(genomes), tables=np.arange(10)[None], seeds=seed.tables(1), games=10_000)
    wins = arena.play(batch).counts["wins"][0]
    ours = f"{wins[0]} of 10,000; the others {', '.join(map(str, wins[1:]))}"
    count = Estimate(*np.multiply(proportion(wins[0], 10_000), 10_000))
    claims.near("The wins of the co-evolved player among nine random ones", count, ours, share=_LOOSELY)
    return _figure(run, 1, "Population sampling, tested at the mixed table.")


def _against_random(claims: Claims, lab: Laboratory, trained: Run, seeded: Run, unseeded: Run) -> Section:
    history = seeded.history()
    swings = [float(np.diff(history[f"local_{which}"]).std()) for which in ("mean", "best")]
    ours = f"the mean moves {swings[0]:.2%} a generation and the best {swings[1]:.2%}"
    claims.not_comparable("In evolution against random players, the mean fitness is steadier than the best", ours)
    rates = [lab.rate(_player(run), "random") for run in (seeded, unseeded)]
    for name, rate in zip(("seeded", "unseeded"), rates, strict=True):
        _claim_rate(claims, f"The win rate among random players of the {name} run that evolved against them", rate)
    title = "Seeding with the co-evolved player makes no difference to evolution against random players"
    claims.bounded(title, ratio(*rates), " and ".join(map(_shown, rates)))
    for name, printed in (("seeded", genes.TABLE_VI_SEEDED), ("unseeded", genes.TABLE_VI_UNSEEDED)):
        printed_rate = lab.rate(Player.of_genes(name, printed), "random")
        _claim_rate(
            claims, f"The win rate among random players of the {name} chromosome that the paper prints", printed_rate
        )
    section = _figure(seeded, 2, "Evolution against random players, seeded with the co-evolved champion.")
    return section.model_copy(
        update={"tables": [genes.tables_v_and_vi(claims, *map(champion, (trained, seeded, unseeded)))]}
    )


def _second_coevolution(claims: Claims, lab: Laboratory, run: Run) -> list[Section]:
    curve = _global_curve(run)
    peak = int(curve[:, 0].argmax())
    first, last, trough = (Estimate(*curve[place]) for place in (0, -1, peak + curve[peak:, 0].argmin()))
    climb = f"from {first.mean:.1%} to {last.mean:.1%}"
    claims.bounded("In the second co-evolution, global fitness rises", difference(last, first), climb)
    rise, fall = curve[peak, 0] - first.mean, difference(Estimate(*curve[peak]), trough)
    ours = f"at worst {fall.mean:.1%} below the peak, after a rise of {rise:.1%}"
    share_lost = Estimate(*np.divide(fall, max(rise, 1e-9)))
    claims.bounded("In the second co-evolution, global fitness falls sharply after its peak", share_lost, ours)
    lab.options.progress("Playing generation against generation", None)
    runner = GameRunner(HoldemArena(), lab.options.jobs)
    found = run_course(runner, run, games=lab.size(2_000_000, 12_000_000), seed=lab.options.seed / "ciao")
    ours = f"it {found.figures['verdict']}; significant trios: {len(found.figures['trios'])}"
    claims.bounded(
        "A co-evolving population is trapped in cycles of counter-strategies", len(found.figures["trios"]), ours
    )
    text = "Population sampling again, tested against nine of the player evolved against random ones."
    return [_figure(run, 3, text), *found.page.sections]


def _shifted_kill_phil(factor: float) -> Opposition:
    """Kill Phil as if its stack were larger (tighter) or smaller (looser) by this factor."""
    rules = [
        rule.model_copy(update={"m_over": rule.m_over and rule.m_over / factor}) for rule in script("kill-phil").rule
    ]
    return Opposition.of(Player(f"kill-phil x{factor:g}", Script(RuleBook(rule=tuple(rules)))))


def _assumptions(claims: Claims, lab: Laboratory, trained: Run, coevolved: Run) -> Section:
    random, cases = load_player(HoldemArena(), "random").players[0], {"our blinds": (_LEVELS, trained, coevolved)}
    for name, levels in OTHER_BLINDS.items():
        self_taught = lab.evolve(f"Co-evolving under {name}", {"generations": lab.size(6, 25)}, levels=levels)
        script_trained = trained if lab.options.quick else lab.against(f"Evolving under {name}", "mixed", levels=levels)
        cases[name] = levels, script_trained, self_taught
    rows, leads, among_randoms, advice = [], [], [], []
    for name, (levels, against_scripts, self_taught) in cases.items():
        tables: list[str | Opposition] = [*SCRIPTS, _shifted_kill_phil(2), _shifted_kill_phil(0.5)]
        rated = _player(against_scripts), _player(self_taught), random
        by_player = [[lab.rate(player, table, levels=levels) for table in tables] for player in rated]
        among_random = lab.rate(_player(self_taught), "random", levels=levels)
        for who, rates in zip(("script-trained", "co-evolved", "random"), by_player, strict=True):
            rows.append([name, who, *map(_shown, rates), _shown(among_random) if who == "co-evolved" else ""])
        leads += [lead for rates in by_player[:2] for lead in map(difference, rates, by_player[2])]
        among_randoms.append(among_random)
        advice.append([name, *(f"{effect:+z.1f}" for effect in genes.factor_effects(self_taught).values())])
    title = (
        "Evolved players do better than random ones at every script's table, whatever the blinds and Kill Phil's rules"
    )
    claims.bounded(title, least(leads), f"their smallest lead is {least(leads).mean:.1%}")
    best = max(among_randoms)
    spread = f"among them they win {least(among_randoms).mean:.1%} to {best.mean:.1%}"
    claims.bounded("Co-evolved players are no better than random ones, whatever the blinds", best, spread)
    columns = ["Blinds", "Player", *SCRIPTS, "tighter kill-phil", "looser kill-phil", "random"]
    text = [
        "Each blind structure gets its own co-evolution. The other two Kill Phils read their M as doubled and as halved."
    ]
    if lab.options.quick:
        text.append("In the quick study, the script-trained player is the one trained under our blinds.")
    win_rates = TextTable(title="Win rates", columns=columns, rows=rows)
    factors = TextTable(
        title="What each factor adds to a co-evolved gene", columns=["Blinds", *genes.FACTORS], rows=advice
    )
    return Section(title="Other blinds and other Kill Phils", text=text, tables=[win_rates, factors])
