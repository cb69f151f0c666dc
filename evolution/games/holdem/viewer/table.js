// One hand's betting, as in poker/holdem/engine. Players go by turn: 0 acts first, and the big blind last.
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const clamp = (number, low, high) => Math.min(Math.max(number, low), high);
const [NO_BET, ALL_IN, SHORT_ALL_IN, SEVERAL] = [0, 1, 2, 3];

class Table {
  // `actions` has true for each earlier turn that went all-in.
  constructor(blinds, stacks, actions) {
    Object.assign(this, { blinds, stacks, players: stacks.length, turn: actions.length, pushers: [], staying: [] });
    this.antes = blinds.ante * this.players + blinds.big_ante;
    this.deadAnte = Math.min(Math.max(stacks.at(-1) - (blinds.ante_first ? 0 : blinds.big), 0), blinds.big_ante);
    this.placingChips = stacks.map((stack, turn) => (blinds.ante_first ? stack : this.live(turn)));
    this.highest = Math.max(this.posted(this.players - 1), this.posted(this.players - 2), blinds.ante);
    this.wasAsked = actions.map((wantsToPush, turn) => this.act(turn, wantsToPush));
    this.stack = stacks[this.turn];
    this.largest = Math.max(0, ...stacks.filter((_, turn) => turn > this.turn || this.staying.includes(turn)));
  }

  act(turn, wantsToPush) {
    const asked = this.isAsked(turn);
    if (asked && wantsToPush) {
      this.pushers.push(turn);
      this.highest = Math.max(this.highest, this.live(turn));
    }
    if (wantsToPush || !asked) this.staying.push(turn);
    return asked;
  }

  live(turn) {
    return this.stacks[turn] - (turn === this.players - 1 ? this.deadAnte : 0);
  }

  posted(turn) {
    const blind = [this.blinds.big, this.blinds.small][this.players - 1 - turn] ?? 0;
    return Math.min(this.live(turn), this.blinds.ante + blind);
  }

  isAsked(turn) {
    return this.posted(turn) < Math.min(this.live(turn), this.highest);
  }

  // Whether going all-in now makes a side pot: three or more are in, and two of them can bet more than another.
  makesSidePot() {
    const stakes = [...this.staying, this.turn].map((turn) => this.live(turn)).sort((one, other) => one - other);
    return stakes.length > 2 && stakes[0] < stakes.at(-2);
  }

  spotAmong(spots, pusher, facing, turn = this.turn) {
    const wanted = String([this.players, turn, pusher, facing]);
    return spots.findIndex((spot) => String(spot) === wanted);
  }
}
