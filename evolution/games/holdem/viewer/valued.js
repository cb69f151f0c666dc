// What a valued chart answers. This follows valued_features.py and valuation.py step by step, and a test holds it to them.
const [KNOTS, CURVES, NARROW] = [8, 8, 28];
const [STILL_IN, BIG_STACK, NEXT_BIG_BLIND, NEXT_SMALL_BLIND, BIG_BLIND_AFTER_NEXT, EDGES_BY_PLAYERS] = [0, 1, 2, 3, 4, 5];

function askValuedChart(player, table) {
  const { stack, stacks, players, pushers } = table, terms = player.valuations[levelAsDeep(player, table)];
  const isNarrow = player.rows === NARROW, forced = !isNarrow && pushers.length === 1 ? forcedIn(table) : -1;
  const [rivals, allIns] = forced < 0 ? [rivalsOf(table), pushers.length] : [[pushers[0], forced, -1], 2];
  const unit = table.blinds.big + (table.antes * 2) / 3, facing = stacks[rivals[0]];
  const prices = isNarrow ? winnersPrices(terms, table, rivals) : tablePrices(terms, player.prizes, table, rivals, allIns);
  const [knot, upper] = betweenKnots(Math.min(stack, pushers.length ? facing : table.largest) / unit);
  const share = (part, other) => part / (part + other);
  const features = Array(3 * KNOTS).fill(0);
  features.splice(3 * knot, 6, ...[1 - upper, upper].flatMap((weight) => [weight, weight * prices.price, weight * prices.steal]));
  features.push(
    share(facing, stack) - 0.5,
    rivals[1] >= 0 ? share(stacks[rivals[1]], stack) - 0.5 : 0,
    share(4 * unit, pushers.length ? facing : stack),
    share(8 * unit, sum(stacks) / players),
    ...(isNarrow ? [] : [...prices.features, ...stackFeatures(table, rivals, unit)]),
  );
  const kind = [NO_BET, ALL_IN][allIns] ?? SEVERAL;
  const spot = table.spotAmong(player.spots, kind === ALL_IN ? rivals[0] : 0, kind, kind === SEVERAL ? Math.max(table.turn, 2) : table.turn);
  const weight = (row, curve) => player.weights[(spot * player.rows + row) * CURVES + curve];
  const along = Array.from({ length: CURVES }, (_, curve) => sum(features.slice(0, player.rows).map((feature, row) => feature * weight(row, curve))));
  const gains = player.curves.map((curves) => sum(curves.map((height, curve) => height * along[curve])));
  const chances = player.never_behind.map((hands) => Number(hands.some((hand) => gains[hand] > 0)));
  return { chances, situation: spot * KNOTS + knot + Number(upper > 0.5) };
}

// The typed stacks need not add up to the structure's chips.
function levelAsDeep({ depths }, { stacks, blinds }) {
  const distances = depths.map((depth) => Math.abs(Math.log((depth * blinds.big) / sum(stacks))));
  return distances.indexOf(Math.min(...distances));
}

// Three turns, with -1 for nobody.
function rivalsOf({ stacks, players, turn, pushers }) {
  const largestFirst = (turns) => [...turns].sort((one, other) => stacks[other] - stacks[one]);
  const [first, second] = largestFirst(pushers);
  const behind = largestFirst([...stacks.keys()].slice(turn + 1, -2))[0] ?? -1;
  const [big, small] = [players - 1, players - 2].map((blind) => (turn < blind ? blind : -1));
  if (first === undefined) return [players - 1, small, behind];
  return second === undefined ? [first, big, behind < 0 ? small : behind] : [first, second, big];
}

function forcedIn(table) {
  const { turn, staying, pushers } = table, highest = Math.max(table.highest, table.live(turn));
  return table.stacks.findLastIndex((_, other) =>
    other < turn ? staying.includes(other) && !pushers.includes(other) : other > turn && table.posted(other) >= Math.min(table.live(other), highest));
}

function betweenKnots(depth) {
  const kept = clamp(depth, 1, 2 ** (KNOTS - 1) - 1e-9), knot = 31 - Math.clz32(kept);
  return [knot, kept / 2 ** knot - 1];
}

function countedAs(terms, table, stack, cost) {
  const big = table.blinds.big;
  const worth = 1 + ((terms[STILL_IN] - cost) * big) / (stack + big) + (stack * terms[BIG_STACK]) / sum(table.stacks);
  return stack * Math.max(worth, 0.05);
}

function winnersPrices(terms, table, rivals) {
  const { blinds, stacks, players, turn, pushers } = table, live = table.live(turn), folded = live - table.posted(turn);
  const matched = Math.min(live, pushers.length ? stacks[rivals[0]] : table.largest);
  let won = Math.max(matched - table.posted(rivals[0]), 0);
  if (pushers.length > 1) won += Math.max(Math.min(live, stacks[rivals[1]]) - table.posted(rivals[1]), 0);
  const pot = Math.min(blinds.small + blinds.big + table.antes, (live + 1) * players + blinds.big_ante);
  const [ifFolded, ifLost, ifStolen, ifWon] = [folded, Math.min(live - matched, folded), folded + pot, folded + pot + won].map((stack) => {
    const counted = countedAs(terms, table, stack, 0) * terms[EDGES_BY_PLAYERS + players];
    return counted / (counted + Math.max(sum(stacks) - stack, 0));
  });
  const scale = Math.max(ifWon - ifLost, 1e-9);
  return { price: (ifFolded - ifLost) / scale - 0.5, steal: (ifStolen - ifFolded) / scale };
}

function tablePrices(terms, prizes, table, rivals, allIns) {
  const me = table.turn, [a, b] = rivals;
  const values = (winner, ...losers) => valuesOf(terms, prizes, table, playedOut(table, a, winner, losers));
  const mine = (...showdown) => values(...showdown)[me];
  const duels = rivals.map((rival) => ({ rival, won: values(me, rival), lost: values(rival, me) }));
  const othersFight = (mine(a, b) + mine(b, a)) / 2, fight = othersFight - mine(a), stolen = values(me);
  let [folded, won, lost] = [mine(a), mine(me, a), mine(a, me)];
  if (allIns > 1) [folded, won, lost] = [othersFight, mine(me, a, b), (mine(a, me, b) + mine(b, me, a)) / 2];
  for (const duel of duels) {
    if (duel.rival >= 0 && !allIns && duel.won[me] - duel.lost[me] > won - lost) [won, lost] = [duel.won[me], duel.lost[me]];
  }
  const scale = 1e-4 * prizes[0] + Math.abs(won - lost) + Math.abs(fight) / 2, steal = (stolen[me] - folded) / scale;
  const features = [];
  let unopposed = 1;
  for (const duel of duels) {
    const isThere = Number(duel.rival >= 0), they = Math.max(duel.rival, 0);
    const price = (stolen[they] - duel.won[they]) / (Math.abs(duel.lost[they] - duel.won[they]) + 1e-9);
    const calls = isThere / (1 + (Math.max(price - 0.28, 0) / 0.15) ** 3);
    const swing = (duel.won[me] - duel.lost[me]) / scale, risk = (folded - duel.lost[me]) / scale;
    features.push(calls * swing, calls * (risk + steal), calls ** 2 * swing, isThere * (risk - swing / 2));
    unopposed *= 1 - calls;
  }
  features.push(
    steal * unopposed,
    fight / scale,
    (fight / scale) * Math.max(features[2], features[6]),
    (mine(a, b) - mine(b, a)) / scale,
    (mine(me, a, b) - mine(me, a)) / scale,
    (mine(b, me, a) - mine(a, me, b)) / scale,
  );
  return { price: (folded - (won + lost) / 2) / scale, steal: clamp(steal, -2, 2), features: features.map((feature) => clamp(feature, -2, 2)) };
}

// The stacks after a showdown. Everyone else folds, and with no winner the first rival takes the pot unopposed.
function playedOut(table, firstRival, winner, losers) {
  if (winner < 0) return playedOut(table, firstRival, firstRival, []);
  const lost = table.stacks.map((_, turn) => Math.min(losers.includes(turn) ? table.live(turn) : table.posted(turn), table.live(winner)));
  return lost.map((chips, turn) => table.live(turn) - chips + (turn === winner ? table.deadAnte + sum(lost) : 0));
}

// Each player's share of the prizes: the independent chip model, on stacks that the valuation adjusts.
function valuesOf(terms, prizes, table, stacks) {
  const alive = stacks.filter((stack) => stack > 0).length;
  const counted = stacks.map((stack, turn) => {
    const ahead = stacks.slice(0, turn).filter((other) => other > 0).length;
    const cost = ([terms[NEXT_BIG_BLIND], terms[BIG_BLIND_AFTER_NEXT]][ahead] ?? 0) + (ahead >= alive - 1 ? terms[NEXT_SMALL_BLIND] : 0);
    const ifBusted = 1e-9 * table.blinds.big * 1e-4 ** table.placingChips.filter((other) => other > table.placingChips[turn]).length;
    return (alive > 2 ? countedAs(terms, table, stack, cost) : stack) + ifBusted;
  });
  counted[table.turn] *= terms[EDGES_BY_PLAYERS + table.players];
  const values = counted.map(() => 0), reach = Array(2 ** counted.length).fill(0);
  reach[0] = 1;
  reach.forEach((chance, placed) => {  // `placed` is a set of players, as bits, who take the places above the rest
    const waiting = [...counted.keys()].filter((turn) => !((placed >> turn) & 1)), prize = prizes[counted.length - waiting.length];
    const left = sum(waiting.map((turn) => counted[turn]));
    for (const turn of prize ? waiting : []) {
      values[turn] += ((chance * counted[turn]) / left) * prize;
      reach[placed | (1 << turn)] += (chance * counted[turn]) / left;
    }
  });
  return values;
}

function stackFeatures({ stacks, turn }, [a, b], unit) {
  const shortest = Math.min(sum(stacks), ...stacks.filter((_, other) => other !== turn && other !== a));
  const seen = [stacks[turn], stacks[a], stacks[b] ?? shortest, shortest], short = seen.map((stack) => (2 * unit) / (2 * unit + stack));
  const products = short.flatMap((one, place) => [...short.slice(0, place).map((other) => one * other), one]);
  const atKnots = seen.slice(0, 3).flatMap((stack) => {
    const [knot, upper] = betweenKnots((2 * stack) / unit);
    return Array.from({ length: KNOTS }, (_, other) => (other === knot ? 1 - upper : other === knot + 1 ? upper : 0));
  });
  return [...products, ...atKnots];
}
