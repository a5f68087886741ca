"use strict";
// Corpus text is only ever read and written as text, so it cannot become markup.
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// Pointing at a dot of the map shows its line.
document.addEventListener("pointerover", ({ target, clientX, clientY }) => {
  const tip = one("#tip");
  const point = target.closest(".map a");
  tip.hidden = !point;
  if (!point) return;
  for (const part of all("[data-part]", tip)) part.textContent = point.dataset[part.dataset.part];
  tip.className = point.classList[0];
  const isLow = clientY + 16 + tip.offsetHeight > innerHeight;
  tip.style.left = `${Math.max(0, Math.min(clientX + 12, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${isLow ? clientY - 12 - tip.offsetHeight : clientY + 16}px`;
});

document.addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  await navigator.clipboard.writeText(target.dataset.text ?? one(target.dataset.copy, target.parentNode).innerText);
  for (const button of all("[data-copy]")) button.textContent = button === target ? "Copied" : "Copy";
});

// A line is laid out in columns, at which the browser would break it when it is selected and copied.
document.addEventListener("copy", (event) => {
  const range = getSelection().rangeCount ? getSelection().getRangeAt(0) : null;
  const within = range?.commonAncestorContainer;
  if (!within?.closest?.(".lines") || range.collapsed) return;
  const asText = (row) => `${one(".kwic", row).textContent.trim()}\t${one(".source", row)?.textContent.trim() ?? ""}`;
  const rows = all("tbody tr:has(.kwic)", within.closest(".lines")).filter((row) => range.intersectsNode(row));
  if (!rows.length) return;
  event.clipboardData.setData("text/plain", within.closest(".kwic") ? range.toString() : rows.map(asText).join("\n"));
  event.preventDefault();
});

// In a table of lines, the arrow keys (or j and k) move from one to the next.
document.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 }[event.key];
  if (!step || event.ctrlKey || event.metaKey || event.altKey || !event.target.matches(".lines tr")) return;
  event.preventDefault();
  focusNext(event.target, step);
});

function focusNext(row, step) {
  const rows = all("tr[tabindex]", row.closest(".lines"));
  rows[rows.indexOf(row) + step]?.focus();
}
