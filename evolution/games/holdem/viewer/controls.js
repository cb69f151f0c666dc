// The page's controls. The address holds the spot, and everything on the page is drawn from the address.
const ASK = { rules: askRules, banded: askBandedChart, valued: askValuedChart, network: askNetwork };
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

// The address keeps its commas for parting the stacks.
const typedChips = (turn) => element(`chips${turn}`).value.replace(/,(?=\d{3}(\D|$))/g, "").replaceAll(",", ".");

function spotInControls() {
  const players = element("players").selectedIndex + 2, before = spotInAddress();
  const typed = before.stacks.map((_, turn) => typedChips(turn));
  const stacks = [...data.stacks.map(String), ...typed].slice(-players);  // players join and leave before the blinds
  const turn = Math.max(element("seat").selectedIndex + players - typed.length, 0);
  const after = Array.from({ length: turn }, (_, earlier) =>
    element(`action${earlier + typed.length - players}`)?.selectedIndex === 1 ? "push" : "fold");
  return { level: element("level").selectedIndex + 1, stacks, after, hand: before.hand };
}

// The keystrokes in one field are one step of the browser's history.
function goTo(spot, field = null) {
  const address = `?${String(new URLSearchParams(spot)).replaceAll("%2C", ",")}${location.hash}`;
  history[field && history.state === field.id ? "replaceState" : "pushState"](field?.id, "", address);
  show(field);
}

// The page follows each keystroke. If it waited for the field to be left, it would change under the click that leaves it.
function followTyping(field, turn) {
  const spot = spotInAddress();
  spot.stacks[turn] = typedChips(turn);
  goTo(spot, field);
}

// NaN for anything unclear, such as 4.500.
function chipsOf(text, bigBlind) {
  const [, number, unit] = text.trim().toLowerCase().match(/^(\d+(?:\.\d+(?= ?[a-z]))?) ?(k|m|bb|)$/) ?? [];
  const chips = Math.round(number * { k: 1e3, m: 1e6, bb: bigBlind, "": 1 }[unit]);
  return chips >= 1 && chips <= data.most_chips ? chips : NaN;
}

function showControls(spot, table, seats, typingIn) {
  const counts = Object.keys(data.seats);
  element("level").replaceWith(choice("level", data.levels.map((level, number) => `${number + 1}: ${level.text}`), spot.level - 1));
  element("players").replaceWith(choice("players", counts, table.players - 2));
  element("seat").replaceWith(choice("seat", seats, table.turn));
  const rows = element("seats");
  if (rows.children.length !== table.players) {  // else the fields stay, so that tabbing through them works
    const field = (turn) => make("input", { id: `chips${turn}`, oninput: ({ target }) => followTyping(target, turn) });
    rows.replaceChildren(...seats.map((seat, turn) => make("div", {}, make("label", {}, seat, field(turn)), make("span"), make("span"))));
  }
  seats.forEach((seat, turn) => {
    const [, depth, action] = rows.children[turn].children;
    if (element(`chips${turn}`) !== typingIn) element(`chips${turn}`).value = spot.stacks[turn];
    depth.textContent = table.stacks[turn] ? `${+(table.stacks[turn] / table.blinds.big).toFixed(1)} BB` : "";
    const menu = Object.assign(choice(`action${turn}`, ["folds", "all-in"], +(spot.after[turn] === "push")), { ariaLabel: `${seat}'s action` });
    action.replaceChildren(turn === table.turn ? make("strong", {}, "you") : turn > table.turn ? "to act" : table.wasAsked[turn] ? menu : "has no choice");
  });
}

// The command that solves the spot.
function solveCommand(spot, { blinds, stacks }) {
  const words = ["evopoker solve", `--stacks "${stacks.join("; ")}"`, `--blinds ${blinds.small}/${blinds.big}`];
  if (blinds.ante) words.push(`--ante ${blinds.ante < blinds.big ? blinds.ante : `"${blinds.ante} each"`}`);
  if (blinds.big_ante) words.push(`--big-blind-ante ${blinds.big_ante}${blinds.ante_first ? " --ante-first" : ""}`);
  if (data.payouts.length > 1) words.push(`--payouts "${data.payouts.join("; ")}"`);
  const after = spot.after.map((action) => (action === "push" ? "push" : "fold"));
  words.push(`--after "${after.join(",") || `${data.seats[stacks.length][0]} first in`}"`);
  if (data.hands.includes(spot.hand)) words.push(`--hand ${spot.hand}`);
  return words.join(" ");
}

// Why a trained player's range is not to be trusted in this spot, or "" if nothing speaks against it.
function whyNoVerdict(table, seats) {
  const tiny = table.stacks.findIndex((stack) => stack <= data.tiny * table.blinds.big);
  if (tiny >= 0) return `${seats[tiny]} has a tiny stack`;
  return table.makesSidePot() ? "A call would make a side pot" : "";
}

// A small number with no unit may have been meant in big blinds.
function unitNote(spot, table, seats) {
  const turn = spot.stacks.findIndex((text, turn) => /^\s*\d{1,2}\s*$/.test(text) && table.stacks[turn] < table.blinds.big);
  const chips = table.stacks[turn];
  return chips ? `${seats[turn]}'s ${chips} is read as chips. For ${chips} big blinds, write ${chips}bb.` : "";
}

function showAnswer(spot, table, seats) {
  const { chances, situation } = ASK[data.player.kind](data.player, table), verb = table.pushers.length ? "call" : "push";
  const advice = (chance) => (chance > 0.995 ? verb : chance < 0.005 ? "fold" : `${verb} ${Math.round(100 * chance)}% of the time`);
  const share = sum(chances.map((chance, hand) => chance * data.holdings[hand])) / sum(data.holdings);
  const facing = table.pushers.length ? `facing ${table.pushers.map((turn) => seats[turn]).join(" and ")}` : "first in";
  const chosen = data.hands.indexOf(spot.hand);
  const doubt = whyNoVerdict(table, seats), summary = element("range").querySelector("summary");
  element("answer").textContent = doubt
    ? `${doubt}, and a trained player is often wrong there. Solve this spot with:`
    : `${seats[table.turn]} ${facing}: ${verb} with ${(100 * share).toFixed(1)}% of holdings, and fold the rest.`;
  element("command").textContent = solveCommand(spot, table);
  element("command").hidden = !doubt;
  if (!doubt || summary.hidden || !element("grid").children.length) element("range").open = !doubt;  // else as the user left it
  summary.hidden = !doubt;
  const opening = doubt ? `With ${spot.hand}, this player would` : `${spot.hand}:`;
  element("advice").textContent = chosen < 0 ? "Choose your hand in the grid." : `${opening} ${advice(chances[chosen])}.`;
  element("verb").textContent = verb;
  element("grid").replaceChildren(...data.hands.map((hand, number) => {
    const cell = make("button", { id: `hand${hand}`, title: `${hand}: ${advice(chances[number])}`, ariaPressed: String(number === chosen), onclick: () => goTo({ ...spot, hand }) }, hand);
    cell.dataset.push = chances[number];
    cell.style.setProperty("--push", `${100 * chances[number]}%`);
    return cell;
  }));
  const depth = Math.min(table.stack, table.largest) / table.blinds.big;
  element("deep").hidden = depth <= data.deepest;
  element("rare").hidden = data.rare[situation] !== "1";
}

// Why there is nothing to decide, with a button for each all-in that would change that.
function showNoChoice(spot, table, seats) {
  const { turn, blinds, stacks } = table, seat = seats[turn];
  const withPush = (pusher) => spot.after.map((action, earlier) => (earlier === pusher ? "push" : action));
  const pushers = [...spot.after.keys()].filter((pusher) =>
    new Table(blinds, stacks, withPush(pusher).map((action) => action === "push")).isAsked(turn));
  let why = `${seat} has already posted enough to see the showdown.`;
  if (table.posted(turn) === table.live(turn)) why = `${seat} is all-in from posting, and has no choice.`;
  else if (!table.staying.length && turn === table.players - 1) why = `If everyone folds, ${seat} wins the pot.`;
  element("answer").textContent = pushers.length ? `${why} Who went all-in?` : why;
  element("pushers").append(...pushers.map((pusher) =>
    make("button", { onclick: () => goTo({ ...spot, after: withPush(pusher) }) }, seats[pusher])));
}

function show(typingIn = null) {
  const spot = spotInAddress(), blinds = data.levels[spot.level - 1], focused = document.activeElement?.id;
  const stacks = spot.stacks.map((text) => chipsOf(text, blinds.big)), seats = data.seats[stacks.length];
  const table = new Table(blinds, stacks.map((chips) => chips || 0), spot.after.map((action) => action === "push"));
  const unread = stacks.findIndex(Number.isNaN), coversBlind = stacks.some((chips) => chips >= blinds.big);
  const hasAnswer = unread < 0 && coversBlind && table.isAsked(table.turn);
  showControls(spot, table, seats, typingIn);
  element("pushers").replaceChildren();
  element("range").hidden = element("command").hidden = !hasAnswer;
  element("unit").textContent = unitNote(spot, table, seats);
  if (hasAnswer) showAnswer(spot, table, seats);
  else if (unread >= 0) element("answer").textContent = `${seats[unread]}'s chips cannot be read. Write them like 4500, 96k or 7.5bb, and leave out busted players.`;
  else if (!coversBlind) element("answer").textContent = `Nobody can cover the big blind of ${blinds.big}. Give the stacks in chips, or with their unit: 8bb or 8k.`;
  else showNoChoice(spot, table, seats);
  if (focused) element(focused)?.focus();
}

element("viewer").addEventListener("change", ({ target }) => target.matches("select") && goTo(spotInControls()));
addEventListener("popstate", () => show());
addEventListener("pageshow", ({ persisted }) => {
  show();
  const hasSpot = ["level", "stacks", "after", "hand"].some((key) => new URLSearchParams(location.search).has(key));
  if (hasSpot && !persisted) element("viewer").closest("section").scrollIntoView();
});
show();
