"use strict";
// Corpus text is only ever read and written as textContent, so it cannot become markup.
const PAGE_SIZE = 100;
const byId = (id) => document.getElementById(id);
const folded = (text) => text.normalize("NFC").toLowerCase().replaceAll("’", "'").replace(/\s+/g, " ").trim();
const points = [...document.querySelectorAll("#map circle")];
const lines = [...byId("lines").tBodies[0].rows].map((row) => {
  const [sense, left, match, right, source] = [...row.cells].map((cell) => cell.textContent);
  return { row, sense, left, match, right, source, text: folded(`${left} ${match} ${right} ${source}`) };
});
const words = (text) => folded(text).match(/[\p{L}\p{M}\p{N}']+/gu) ?? [];
const sortKeys = {
  text: () => "",
  left: (line) => words(line.left).reverse().join(" "),
  right: (line) => words(line.right).join(" "),
};
let ordered = lines;
let shown = PAGE_SIZE;

function update() {
  const wanted = folded(byId("filter").value);
  const sense = byId("sense").value;
  let matches = 0;
  for (const line of ordered) {
    line.isMatch = line.text.includes(wanted) && (sense === "" || line.row.dataset.sense === sense);
    matches += line.isMatch;
    line.row.hidden = !line.isMatch || matches > shown;
  }
  for (const point of points) point.classList.toggle("faded", !lines[point.dataset.line].isMatch);
  byId("count").textContent = `${matches.toLocaleString("en")} of ${lines.length.toLocaleString("en")} lines`;
  byId("more").hidden = matches <= shown;
}

function restart() {
  shown = PAGE_SIZE;
  update();
}

function sort() {
  const { compare } = new Intl.Collator();
  const keyed = lines.map((line) => [sortKeys[byId("order").value](line), line]);
  ordered = keyed.sort(([a], [b]) => compare(a, b)).map(([, line]) => line);
  for (const line of ordered) line.row.parentNode.append(line.row);
  restart();
}

function showTip({ target, clientX, clientY }) {
  const tip = byId("tip");
  const line = lines[target.dataset.line];
  tip.hidden = !line;
  if (!line) return;
  for (const part of tip.querySelectorAll("[data-part]")) part.textContent = line[part.dataset.part];
  tip.className = target.classList[0];
  const isLow = clientY + 16 + tip.offsetHeight > innerHeight;
  tip.style.left = `${Math.max(0, Math.min(clientX + 12, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${isLow ? clientY - 12 - tip.offsetHeight : clientY + 16}px`;
}

byId("filter").addEventListener("input", restart);
byId("sense").addEventListener("change", restart);
byId("order").addEventListener("change", sort);
byId("more").addEventListener("click", () => {
  shown *= 3;
  update();
});
byId("map")?.addEventListener("pointerover", showTip);
byId("map")?.addEventListener("mouseleave", () => (byId("tip").hidden = true));
update();
