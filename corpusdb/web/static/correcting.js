"use strict";
// Move lines between senses, by mouse or keyboard. Each move shows at once, and is saved in its turn.
const lineOf = (element) => element.closest?.("tr[data-position]");
const ticked = () => all("tr[aria-selected=true]");
let lastLine = null;

const chosenLines = (line = lastLine) => (ticked().length ? ticked() : line ? [line] : []);
const tick = (line, isOn = line.ariaSelected !== "true") => (line.ariaSelected = String(isOn));

function display(line, sense) {
  const menu = one("select", line);
  if (!all("option", menu).some((option) => option.value === sense)) menu.add(new Option(sense, sense));
  menu.value = sense;
  menu.className = menu.selectedOptions[0].className;
  for (const bin of all(".bin")) {
    const count = one("[data-count]", bin);
    count.dataset.count -= (bin.dataset.sense === line.dataset.sense) - (bin.dataset.sense === sense);
    count.textContent = Number(count.dataset.count).toLocaleString("en");
  }
  line.dataset.sense = sense;
  line.classList.add("mine");
}

// Give each line the sense that `senseOf` names for it. A name that `isTyped` may be a new one.
async function move(lines, senseOf, isTyped = false) {
  if (!lines.length) return fail(newToast(), "Choose a line first: click it, or press Tab and the arrow keys.");
  const body = new FormData(one("#moving"));
  if (isTyped) body.set("is_typed", "on");
  for (const line of lines) {
    const sense = senseOf(line);
    for (const [name, value] of Object.entries({ position: line.dataset.position, sense, seen: line.dataset.seen })) body.append(name, value);
    display(line, sense);
    tick(line, false);
  }
  isOutdated ||= isTyped; // a new sense needs its place in the list and the menus
  one("#saved").textContent = "Saving…";
  const hasWorked = await actQuietly(one("#moving"), body);
  one("#saved").textContent = !hasWorked ? "Not saved" : pending.shown ? "Saving…" : "Saved";
}

const agree = (lines) => move(lines.filter((line) => line.dataset.sense), (line) => line.dataset.sense);

document.addEventListener("focusin", ({ target }) => (lastLine = lineOf(target) ?? lastLine));
document.addEventListener("refreshed", () => (lastLine = document.getElementById(lastLine?.id)));

document.addEventListener("change", ({ target }) => {
  const line = lineOf(target);
  if (!line) return;
  const sense = target.value;
  move([line], () => sense);
  line.focus(); // in the menu, an arrow key would choose another sense
});

document.addEventListener("click", ({ target, shiftKey }) => {
  const line = lineOf(target);
  if (target.matches("[data-move]")) move(chosenLines(), () => target.closest(".bin").dataset.sense);
  else if (target.matches("[data-agree]")) agree([line]);
  else if (line && !target.closest("a, select, button")) {
    const lines = all("tr[data-position]");
    const ends = [line, (shiftKey && ticked()[0]) || line].map((each) => lines.indexOf(each)).sort((a, b) => a - b);
    if (shiftKey) for (const each of lines.slice(ends[0], ends[1] + 1)) tick(each, true);
    else tick(line);
  }
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step && event.target.matches("tr[data-position] :is(select, button)")) {
    event.preventDefault();
    return focusNext(lineOf(event.target), step);
  }
  if (event.target.matches("input, select, textarea")) return;
  const shortcut = { u: "#undo button", U: "#redo button", r: "#retag button" }[event.key];
  if (shortcut) return one(shortcut)?.click();
  const line = event.target;
  if (lineOf(line) !== line) return;
  const bin = all(".bin").find((each) => each.dataset.key === event.key);
  if (bin) move(chosenLines(line), () => bin.dataset.sense);
  else if (event.key === "Enter") agree(chosenLines(line));
  else if (event.key === " ") tick(line);
  else return;
  event.preventDefault();
  focusNext(line, 1);
});

document.addEventListener("submit", (event) => {
  if (event.target.id !== "new-sense") return;
  event.preventDefault();
  const [lines, name] = [chosenLines(), event.target.elements.sense.value.trim()];
  move(lines, () => name, true);
  if (!lines.length) return;
  event.target.reset();
  lines.at(-1).focus();
  focusNext(lines.at(-1), 1);
});

document.addEventListener("dragstart", ({ target }) => {
  if (!lineOf(target)) return;
  lastLine = lineOf(target);
  if (ticked().length) tick(lastLine, true);
});
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    const bin = event.target.closest?.(".bin");
    if (!bin) return;
    event.preventDefault();
    bin.classList.toggle("over", name === "dragover");
    if (name === "drop") move(chosenLines(), () => bin.dataset.sense);
  });
}
