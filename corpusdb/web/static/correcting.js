"use strict";
// Move lines between senses, by mouse or keyboard. Each move is saved at once.
const lineOf = (element) => element.closest?.("tr[data-position]");
const ticked = () => all("tr[aria-selected=true]");
let lastLine = null;
let unsaved = 0;

const chosenLines = (line = lastLine) => (ticked().length ? ticked() : line ? [line] : []);
const tick = (line, isOn = line.ariaSelected !== "true") => (line.ariaSelected = String(isOn));

function display(line, sense, isMine) {
  const menu = one("select", line);
  menu.value = sense;
  menu.className = menu.selectedOptions[0]?.className ?? "";
  line.classList.toggle("mine", isMine);
}

function move(lines, sense) {
  if (!lines.length) return fail(newToast(), "Choose a line first: click it, or press Tab and the arrow keys.");
  const body = new FormData(one("#moving"));
  body.set("sense", sense);
  for (const line of lines) {
    for (const part of ["position", "left", "right"]) body.append(part, line.dataset[part]);
    display(line, sense, true);
    tick(line, false);
  }
  unsaved += 1;
  one("#saved").textContent = "Saving…";
  inTurn(async () => {
    const box = await act(one("#moving").action, body);
    unsaved -= 1;
    for (const line of lines) {
      if (box) recount(line, sense);
      else display(line, line.dataset.sense, line.dataset.origin === "user");
    }
    one("#saved").textContent = !box ? "Not saved" : unsaved ? "Saving…" : "Saved";
    if (!box) return;
    one("#undo [name=step]").value = one("[data-step]", box).dataset.step;
    one("#undo button").title = one("[data-step]", box).dataset.command;
    one("#undo button").disabled = false;
    if (!one("[data-warning]", box)) box.parentNode.remove();
    // A new sense needs its place in the list and the menus.
    if (!all(".bin").some((bin) => bin.dataset.sense === sense)) location.reload();
  });
}

function recount(line, sense) {
  for (const bin of all(".bin")) {
    const count = one("[data-count]", bin);
    count.dataset.count -= (bin.dataset.sense === line.dataset.sense) - (bin.dataset.sense === sense);
    count.textContent = Number(count.dataset.count).toLocaleString("en");
  }
  Object.assign(line.dataset, { sense, origin: "user" });
}

function confirmSense(line) {
  if (one("select", line).value) move([line], one("select", line).value);
}

document.addEventListener("focusin", ({ target }) => (lastLine = lineOf(target) ?? lastLine));

document.addEventListener("change", ({ target }) => {
  if (lineOf(target)) move([lineOf(target)], target.value);
});

document.addEventListener("click", ({ target, shiftKey }) => {
  const line = lineOf(target);
  if (target.matches("[data-move]")) move(chosenLines(), target.closest(".bin").dataset.sense);
  else if (target.matches("[data-confirm]") && line) confirmSense(line);
  else if (line && !target.closest("a, select")) {
    const lines = all("tr[data-position]");
    const ends = [line, (shiftKey && ticked()[0]) || line].map((each) => lines.indexOf(each)).sort((a, b) => a - b);
    if (shiftKey) for (const each of lines.slice(ends[0], ends[1] + 1)) tick(each, true);
    else tick(line);
  }
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select, textarea")) return;
  const shortcut = { u: "#undo button", r: "#retag button" }[event.key];
  if (shortcut) return one(shortcut)?.click();
  const line = event.target;
  if (lineOf(line) !== line) return;
  const bin = all(".bin").find((each) => each.dataset.key === event.key);
  if (bin) move(chosenLines(line), bin.dataset.sense);
  else if (event.key === "Enter") confirmSense(line);
  else if (event.key === " ") tick(line);
  else return;
  event.preventDefault();
  focusNext(line, 1);
});

document.addEventListener("submit", (event) => {
  if (event.target.id !== "new-sense") return;
  event.preventDefault();
  move(chosenLines(), event.target.elements.sense.value.trim());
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
    if (name === "drop") move(chosenLines(), bin.dataset.sense);
  });
}
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
