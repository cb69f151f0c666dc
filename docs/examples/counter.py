class Counter:
    """Raises when it beats most of the live cards. It is CalcMuch, less the rule for being iced out."""

    def act(self, situation):
        tying = situation.total - sum(situation.opponent_up)
        ahead = sum(count for value, count in situation.live.items() if value <= tying)
        chance = ahead / sum(situation.live.values())
        return "raise" if chance > 0.75 else "call" if chance >= 0.5 else "fold"
