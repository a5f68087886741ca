"use strict";
// A form of texts is saved when the focus leaves it. Only its changed fields are sent.
const outcomes = new Map(); // by a form's id, how its last saving went: this is also its button's text
const beingSaved = new Map(); // by a form's id, the changes that are on their way
const unsavedIn = (form) => all("[name]", form).filter(isUnsaved);

async function save(form) {
  const [changed, body] = [unsavedIn(form), new FormData(form)];
  const contents = JSON.stringify(changed.map((control) => [control.name, control.value]));
  if (!changed.length || beingSaved.get(form.id) === contents) return;
  for (const control of all("[name]:not([type=hidden])", form)) if (!changed.includes(control)) body.delete(control.name);
  beingSaved.set(form.id, contents);
  showOutcome(form.id, "Saving…");
  showOutcome(form.id, (await act(form, body)) ? "Saved" : "Save again");
  beingSaved.delete(form.id);
}

function showOutcome(id, outcome) {
  outcomes.set(id, outcome);
  one(`#${id} button`)?.replaceChildren(outcome);
}

document.addEventListener("submit", (event) => {
  if (!event.target.matches(".autosaved")) return;
  event.preventDefault();
  event.stopPropagation();
  save(event.target);
}, { capture: true });

// Once a save is refused, the text would replace someone else's. So only the button sends it again.
document.addEventListener("focusout", ({ target }) => {
  const id = target.closest(".autosaved")?.id;
  if (id) setTimeout(() => !one(`#${id}:focus-within`) && outcomes.get(id) !== "Save again" && one(`#${id}`) && save(one(`#${id}`)));
});
document.addEventListener("input", ({ target }) => {
  const id = target.closest(".autosaved")?.id;
  if (outcomes.get(id) === "Saved") showOutcome(id, "Save");
});
document.addEventListener("refreshed", () => outcomes.forEach((outcome, id) => showOutcome(id, outcome)));
addEventListener("beforeunload", (event) => {
  if (all(".autosaved").some((form) => unsavedIn(form).length && !beingSaved.has(form.id))) event.preventDefault();
});
