// The page's controls. The address holds the spot, and everything on the page is drawn from the address.
const ASK = { rules: askRules, banded: askBandedChart, valued: askValuedChart };
const element = (id) => document.getElementById(id);
const make = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};
const choice = (id, names, selected) =>
  Object.assign(make("select", { id }, ...names.map((name) => new Option(name))), { selectedIndex: selected });

function spotInAddress() {
  const query = new URLSearchParams(location.search);
  const given = query.get("stacks")?.split(",").slice(0, data.stacks.length) ?? [];
  const stacks = given.length > 1 ? given : data.stacks.map(String);
  const after = (query.get("after") ?? "").split(",").filter(Boolean).slice(0, stacks.length - 1);
  const level = clamp(parseInt(query.get("level")) || data.level, 1, data.levels.length);
  return { level, stacks, after, hand: query.get("hand") ?? "" };
}

function spotInControls() {
  const players = element("players").selectedIndex + 2, before = spotInAddress();
  const typed = before.stacks.map((_, turn) => element(`chips${turn}`).value.replace(/,(?=\d{3}(\D|$))/g, "").replaceAll(",", "."));
  const stacks = [...data.stacks.map(String), ...typed].slice(-players);  // players join and leave before the blinds
  const turn = Math.max(element("seat").selectedIndex + players - typed.length, 0);
  const after = Array.from({ length: turn }, (_, earlier) =>
    element(`action${earlier + typed.length - players}`)?.selectedIndex === 1 ? "push" : "fold");
  return { level: element("level").selectedIndex + 1, stacks, after, hand: before.hand };
}

function goTo(spot) {
  history.pushState(null, "", `?${String(new URLSearchParams(spot)).replaceAll("%2C", ",")}${location.hash}`);
  show();
}

// NaN for anything unclear, such as 4.500.
function chipsOf(text, bigBlind) {
  const [, number, unit] = text.trim().toLowerCase().match(/^(\d+(?:\.\d+(?= ?[a-z]))?) ?(k|m|bb|)$/) ?? [];
  const chips = Math.round(number * { k: 1e3, m: 1e6, bb: bigBlind, "": 1 }[unit]);
  return chips >= 1 && chips <= data.most_chips ? chips : NaN;
}

function showControls(spot, table, seats) {
  const counts = Object.keys(data.seats);
  element("level").replaceWith(choice("level", data.levels.map((level, number) => `${number + 1}: ${level.text}`), spot.level - 1));
  element("players").replaceWith(choice("players", counts, table.players - 2));
  element("seat").replaceWith(choice("seat", seats, table.turn));
  const rows = element("seats");
  if (rows.children.length !== table.players) {  // else the fields stay, so that tabbing through them works
    rows.replaceChildren(...seats.map((seat, turn) => make("div", {}, make("label", {}, seat, make("input", { id: `chips${turn}` })), make("span"), make("span"))));
  }
  seats.forEach((seat, turn) => {
    const [, depth, action] = rows.children[turn].children;
    element(`chips${turn}`).value = spot.stacks[turn];
    depth.textContent = table.stacks[turn] ? `${+(table.stacks[turn] / table.blinds.big).toFixed(1)} BB` : "";
    const menu = Object.assign(choice(`action${turn}`, ["folds", "all-in"], +(spot.after[turn] === "push")), { ariaLabel: `${seat}'s action` });
    action.replaceChildren(turn === table.turn ? make("strong", {}, "you") : turn > table.turn ? "to act" : table.wasAsked[turn] ? menu : "has no choice");
  });
}

function showAnswer(spot, table, seats) {
  const { chances, situation } = ASK[data.player.kind](data.player, table), verb = table.pushers.length ? "call" : "push";
  const advice = (chance) => (chance > 0.995 ? verb : chance < 0.005 ? "fold" : `${verb} ${Math.round(100 * chance)}% of the time`);
  const share = sum(chances.map((chance, hand) => chance * data.holdings[hand])) / sum(data.holdings);
  const facing = table.pushers.length ? `facing ${table.pushers.map((turn) => seats[turn]).join(" and ")}` : "first in";
  const chosen = data.hands.indexOf(spot.hand);
  element("answer").textContent = `${seats[table.turn]} ${facing}: ${verb} with ${(100 * share).toFixed(1)}% of holdings, and fold the rest.`;
  element("advice").textContent = chosen < 0 ? "Choose your hand in the grid." : `${spot.hand}: ${advice(chances[chosen])}.`;
  element("verb").textContent = verb;
  element("grid").replaceChildren(...data.hands.map((hand, number) => {
    const cell = make("button", { id: `hand${hand}`, title: `${hand}: ${advice(chances[number])}`, ariaPressed: String(number === chosen), onclick: () => goTo({ ...spot, hand }) }, hand);
    cell.dataset.push = chances[number];
    cell.style.setProperty("--push", `${100 * chances[number]}%`);
    return cell;
  }));
  const depth = Math.min(table.own, table.largest) / table.blinds.big;
  element("deep").hidden = depth <= data.deepest;
  element("rare").hidden = data.rare[situation] !== "1";
}

function show() {
  const spot = spotInAddress(), blinds = data.levels[spot.level - 1], focused = document.activeElement?.id;
  const stacks = spot.stacks.map((text) => chipsOf(text, blinds.big)), seats = data.seats[stacks.length];
  const table = new Table(blinds, stacks.map((chips) => chips || 0), spot.after.map((action) => action === "push"));
  const unread = stacks.findIndex(Number.isNaN), hasAnswer = unread < 0 && table.isAsked(table.turn);
  showControls(spot, table, seats);
  element("range").hidden = !hasAnswer;
  if (hasAnswer) showAnswer(spot, table, seats);
  else if (unread >= 0) element("answer").textContent = `${seats[unread]}'s chips cannot be read. Write them like 4500, 96k or 7.5bb, and leave out busted players.`;
  else element("answer").textContent = `${seats[table.turn]} has no choice here, being all-in already or owing nothing.`;
  if (focused) element(focused)?.focus();
}

element("viewer").addEventListener("change", () => goTo(spotInControls()));
addEventListener("popstate", show);
addEventListener("pageshow", show);
show();
