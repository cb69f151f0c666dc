"""Small games whose best responses are known in closed form. The framework is never told them."""

import numpy as np

from evolution import Mixture, Role, SimpleArena, Space, register


class KnownGame(SimpleArena):
    """`mean_payoffs` is linear in each other seat's `features`, so a mixture acts through their mean.

    Its luck is "shared" by all who get the same deals, or is each genome's "own", or there is none.
    """

    calls = 0

    def play_game(self, genomes, generator):
        type(self).calls += 1
        payoffs = self.mean_payoffs(genomes)
        if self.luck == "none":
            return payoffs
        if self.luck == "own":
            generator = np.random.default_rng([generator.integers(2**32), hash(np.sum(genomes)) % 2**32])
        noise = self.noise * generator.normal(size=len(genomes))
        return payoffs + ((noise - noise.mean()) * 2**0.5 if self.is_zero_sum else noise)

    def invasion(self, player, table):
        return self.payoff(player, table) - self.payoff(table, table)

    def gain(self, player):
        """What a best response gains at a table of the mixture."""
        return self.best_payoff(player) - self.payoff(player, player)

    def payoff(self, player, table):
        raise NotImplementedError

    def best_payoff(self, table):
        raise NotImplementedError


def mean(player, feature):
    return player.weights @ np.array([feature(genes) for genes in player.genomes])


class Nearest(KnownGame):
    """A seat gets the others' mean cost less its own. The cost is the squared distance from `best`, by `stakes`."""

    best, stakes = 0.3, 1.0

    def cost(self, genes):
        return float(np.sum(self.stakes * (genes - self.best) ** 2))

    def mean_payoffs(self, genomes):
        costs = np.array([self.cost(genes) for genes in genomes])
        return (costs.sum() - costs) / (len(costs) - 1) - costs

    def payoff(self, player, table):
        return mean(table, self.cost) - mean(player, self.cost)

    def best_payoff(self, table):
        return mean(table, self.cost)


class Cournot(KnownGame):
    """Each gene is a quantity in a market of its own, whose price is 1 less all the seats' quantities."""

    is_zero_sum = False

    def mean_payoffs(self, genomes):
        return np.array(genomes) @ (1 - np.sum(genomes, axis=0))

    def _room(self, table):
        return 1 - (len(self.seats) - 1) * table.centre

    def payoff(self, player, table):
        return mean(player, lambda quantities: quantities @ (self._room(table) - quantities))

    def best_payoff(self, table):
        return float(np.sum(np.maximum(self._room(table) / 2, 0) ** 2))


class Whirl(KnownGame):
    """Each two genes are a point, which beats the points that lie behind it on the way round the middle."""

    def _push(self, genes):
        """What each gene earns against these."""
        return ((genes - 0.5).reshape(-1, 2)[:, ::-1] * [1, -1]).ravel()

    def mean_payoffs(self, genomes):
        total = np.sum(genomes, axis=0)
        return np.array([(genes - 0.5) @ self._push((total - genes) / (len(genomes) - 1)) for genes in genomes])

    def payoff(self, player, table):
        return float((player.centre - 0.5) @ self._push(table.centre))

    def best_payoff(self, table):
        return float(np.abs(self._push(table.centre)).sum() / 2)


def known_game(rules, *, genes, seats=2, luck="shared", noise=1.0, whole=False, name="known", **more):
    roles = (Role("player", Space(size=genes, whole=whole)),)
    traits = {"name": name, "seats": (0,) * seats, "roles": roles, "luck": luck, "noise": noise, **more}
    return register(type("Known", (rules,), traits | {"is_exact": luck == "none"}))()


def alone(genes):
    return Mixture.even(np.array([genes], float))


def mixture_in(document):
    """Of an export."""
    members = document.get("mixture") or [{"weight": 1.0, "genes": document["genes"]}]
    return Mixture(*(np.array([member[key] for member in members], float) for key in ("genes", "weight")))


def table_config(path, payoffs):
    """The settings of the game `matrix`, with these payoffs written to `path`."""
    names = [f"move {number}" for number in range(len(payoffs))]
    rows = [
        ["", *names],
        *([name, *map(repr, row)] for name, row in zip(names, np.array(payoffs).tolist(), strict=True)),
    ]
    path.write_text("\n".join(map(",".join, rows)))
    return {"game": {"file": str(path)}}
