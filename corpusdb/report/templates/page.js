// The address, after its #, holds the filters. So links set them, and Back restores them.
const PAGE_SIZE = 100;
const folded = (text) => text.normalize("NFC").toLowerCase().replaceAll("’", "'");
// Scripts that are written without spaces are matched letter by letter.
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}\p{N}]+?(?=[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[^\p{L}\p{M}\p{N}]|$)/gu;
const words = (text) => folded(text).match(WORD) ?? [];
const has = (text, part) => ` ${text} `.includes(` ${part} `);
const form = one("#filters");
const lines = all("#lines [data-at]").map((row) => {
  const [left, match, right] = [".left", ".match", ".rest span"].map((part) => one(part, row).textContent);
  return { ...row.dataset, row, match, shownLeft: left, shownRight: right, text: folded([left + match + right, row.dataset.left + match + row.dataset.right, one(".source", row).textContent].join("\n")) };
});
const tests = {
  // Each word must be somewhere in the line, its sentence or its source. What is in quotation marks counts as one word.
  words: (line, typed) => (folded(typed).match(/"[^"]*"?|\S+/g) ?? []).every((part) => line.text.includes(part.replace(/^"|"$/g, ""))),
  sense: (line, sense) => line.sense === sense,
  near: (line, word) => has(line.before, word) || has(line.after, word),
  before: (line, word) => ` ${line.before}`.endsWith(` ${word}`),
  after: (line, word) => `${line.after} `.startsWith(`${word} `),
  relation: (line, row) => has(line.relation, row),
  line: (line, position) => line.at === position,
};
const captions = { near: "near", before: "after", after: "before", relation: "with", line: "at position" };
const sortKeys = {
  left: (line) => words(line.shownLeft).reverse().join(" "),
  right: (line) => words(line.shownRight).join(" "),
};
const filters = () => Object.fromEntries([...new URLSearchParams(location.hash.slice(1))].filter(([, value]) => value));
let shown = PAGE_SIZE;

function update() {
  const wanted = filters();
  for (const control of all("[name]", form)) control.value = wanted[control.name] ?? "";
  const clicked = Object.keys(captions).find((name) => name in wanted);
  Object.assign(one("#chosen"), { hidden: !clicked, textContent: `${captions[clicked]} ${wanted[clicked]} ×` });

  const held = lines.filter((line) => !("extra" in line) || line.at === wanted.line);
  const passes = (line) => Object.entries(wanted).every(([name, value]) => tests[name]?.(line, value) ?? true);
  const key = sortKeys[wanted.order] ?? (() => "");
  const { compare } = new Intl.Collator();
  const matches = held.filter(passes).map((line) => [key(line), line]).sort(([a], [b]) => compare(a, b)).map(([, line]) => line);
  one("#lines tbody").replaceChildren(...matches.slice(0, shown).map(({ row }) => Object.assign(row, { hidden: false, ariaExpanded: "false" })));
  if (wanted.line && matches.length) toggle(matches[0].row);

  const lit = new Set(matches.map((line) => line.at));
  for (const point of all(".map a")) point.classList.toggle("faded", !wanted.line && !lit.has(point.dataset.at));
  one("#count").textContent = `${matches.length.toLocaleString("en")} of ${held.length.toLocaleString("en")} lines`;
  one("#more").hidden = matches.length <= shown;
}

function setFilters(wanted) {
  history.replaceState(null, "", `#${new URLSearchParams(Object.entries(wanted).filter(([, value]) => value))}`);
  shown = PAGE_SIZE;
  update();
}

// Go to a part of the page, and leave the filters in the address as they are.
function jumpTo(part) {
  if (part.tabIndex < 0) part.tabIndex = -1;
  (part.closest("section") ?? part).scrollIntoView();
  part.focus({ preventScroll: true });
}

// Open a line to its whole sentence and source, or close it.
function toggle(row) {
  row.ariaExpanded = String(row.ariaExpanded !== "true");
  if (row.ariaExpanded === "false") return row.nextElementSibling.remove();
  const whole = one("#whole").content.cloneNode(true);
  const { left, right, url } = row.dataset;
  const texts = [left, one(".match", row).textContent, right, [one(".source", row).textContent, url].filter(Boolean).join(", ")];
  all("span, b, .note", whole).forEach((part, at) => (part.textContent = texts[at]));
  row.after(whole);
}

for (const control of all("[name]", form)) {
  control.addEventListener(control.matches("select") ? "change" : "input", () => setFilters({ ...filters(), [control.name]: control.value }));
}
form.addEventListener("submit", (event) => event.preventDefault());
one("#chosen").addEventListener("click", () => setFilters(Object.fromEntries(new FormData(form))));
one("#more").addEventListener("click", () => {
  shown *= 3;
  update();
});
one("#lines").addEventListener("click", ({ target }) => {
  if (target.closest("[data-at]") && getSelection().isCollapsed) toggle(target.closest("[data-at]"));
});
one("#lines").addEventListener("keydown", ({ key, target }) => key === "Enter" && target.matches("[data-at]") && toggle(target));
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link) return;
  event.preventDefault();
  if (link.matches("[data-jump]")) return jumpTo(one(link.getAttribute("href")));
  history.pushState(null, "", link.getAttribute("href"));
  setFilters(filters());
  one("#concordance").scrollIntoView();
  one("#lines [data-at]")?.focus({ preventScroll: true });
});
addEventListener("popstate", update);
addEventListener("pageshow", () => setTimeout(update)); // after the browser has restored the controls in its own way
update();
