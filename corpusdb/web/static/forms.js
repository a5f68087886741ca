// The form at the top of a page, and the dialog in which a subcorpus is chosen.
const WORD = "form[role=search] :is([name=target], [name=word], [name=targets]):not([type=hidden])";

// Empty fields and defaults stay out of the address. So do the options that were set for another word.
document.addEventListener("formdata", ({ target: form, formData }) => {
  if (form.getAttribute("method") !== "get") return;
  const word = one(WORD, form);
  const ofTheWord = word?.defaultValue && word.value !== word.defaultValue ? form.dataset.wordOptions.split(" ") : [];
  const isWanted = ([name, value]) => {
    const control = form.elements[name];
    return value !== "" && value !== control.dataset?.default && (!ofTheWord.includes(name) || isUnsaved(control));
  };
  const kept = [...formData].filter(isWanted);
  for (const name of new Set(formData.keys())) formData.delete(name);
  for (const [name, value] of kept) formData.append(name, value);
});

document.addEventListener("change", ({ target }) => {
  // The whole page is about the corpus in this menu, at once.
  if (target.matches("form[role=search] [name=corpus]")) {
    for (const control of all("main [type=hidden][name=corpus]")) control.value = target.value;
    const address = `${location.pathname}?${new URLSearchParams(new FormData(target.form))}`;
    history.replaceState(null, "", address);
    one("#panel").dataset.again = address;
    refresh({ isPatient: false });
  }
  if (target.selectedOptions?.[0]?.matches("[data-sql]")) {
    const input = Object.assign(document.createElement("input"), { name: target.name, placeholder: "e.g. year // 25 * 25", spellcheck: false });
    target.replaceWith(input);
    input.focus();
  }
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) target.form?.requestSubmit();
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("input, select, textarea")) return;
  if (key === "Enter" && target.matches(".lines tr:not([data-position])")) one("a.match", target).click();
  if (key === "c" && target.matches(".lines tr")) one("[data-copy]", target)?.click();
  if (key === "/" && one(WORD)) {
    event.preventDefault();
    one(WORD).select();
  }
});

// After Back, a form shows the values of the page's address again.
addEventListener("pageshow", () => {
  if (performance.getEntriesByType("navigation")[0].type !== "back_forward") return;
  setTimeout(() => all("form[method=get]").forEach((form) => form.reset()));
});

// Each choice in the dialog holds its own condition. Those of one column are joined by OR, and the columns by AND.
const chooser = one("#chooser");
let choosingFor = null; // the field that the dialog fills in

function chosenCondition() {
  const tests = all("fieldset", chooser).flatMap((column) => {
    const values = all("input:checked", column).map((box) => box.value);
    return [values.length > 1 ? `(${values.join(" OR ")})` : values[0], ...all("select", column).map((end) => end.value)];
  });
  return tests.filter(Boolean).join(" AND ");
}

// Tick what a condition chooses. If the dialog cannot have made it, it is offered as a whole.
function showCondition(where) {
  const show = (isPart) => {
    for (const box of all("fieldset [type=checkbox]", chooser)) box.checked = isPart(box.value);
    for (const end of all("fieldset select", chooser)) end.value = all("option", end).find((each) => isPart(each.value))?.value ?? "";
  };
  show((test) => !!test && [" ", "("].some((before) => [" ", ")"].some((after) => ` ${where} `.includes(before + test + after))));
  if (chosenCondition() === where) return;
  show(() => false);
  const own = one("[data-typed]", chooser);
  Object.assign(one("input", own), { value: `(${where})`, checked: true });
  one("code", own).textContent = where;
  own.hidden = false;
}

function showSize() {
  const [where, corpus] = [chosenCondition(), one("[name=corpus]", chooser)?.value ?? ""];
  one("[name=where]", chooser).value = where;
  const box = document.createElement("div"); // a new one, so that a late answer cannot replace a newer one
  one("#size").replaceChildren(box);
  follow(box, fetch(`/size?${new URLSearchParams({ where, corpus, part: "card" })}`));
}

function useSubcorpus(where) {
  choosingFor.value = where;
  chooser.close();
  const { form } = choosingFor;
  if (form.matches("[role=search]:valid") && all("[data-choose]", form).length === 1) form.requestSubmit();
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-use]")) useSubcorpus(target.dataset.use || chosenCondition());
  if (target.matches("#chooser [data-close]")) chooser.close();
  if (!target.matches("[data-choose]")) return;
  choosingFor = one("input", target.parentNode);
  const { corpus, reference } = choosingFor.form.elements;
  const options = { corpus: (choosingFor.name === "reference_where" && reference?.value) || corpus?.value || "", part: "panel" };
  one("h2", chooser).textContent = target.dataset.choose;
  one("#choices").replaceChildren();
  chooser.showModal();
  counted("requests", async () => {
    if (!(await follow(one("#choices"), fetch(`/choose?${new URLSearchParams(options)}`))) || !one("#size")) return;
    showCondition(choosingFor.value.trim());
    showSize();
  });
});
chooser.addEventListener("change", ({ target }) => target.closest("fieldset") && target.type !== "search" && showSize());
chooser.addEventListener("input", ({ target }) => {
  if (target.type !== "search") return;
  for (const value of all("label", target.closest("fieldset"))) value.hidden = !value.textContent.toLowerCase().includes(target.value.toLowerCase());
});
chooser.addEventListener("submit", (event) => {
  event.preventDefault();
  event.stopPropagation(); // its message belongs in the dialog, which covers the page's own
  const [form, box] = [event.target, one("#size")];
  counted("requests", async () => {
    if (await follow(box, send(form.getAttribute("action"), new FormData(form), box))) useSubcorpus(form.elements.name.value.trim());
  });
});
