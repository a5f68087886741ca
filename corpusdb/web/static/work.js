"use strict";
// Send work to the server, follow its progress, and show the page afresh when it has ended.
const PAGE_ID = crypto.randomUUID(); // tells the server which changes are this page's own
const NO_ANSWER = "The workbench does not answer. Start it again with corpusdb serve, and open the address that it prints.";
const pending = { requests: 0, unsent: 0, shown: 0 }; // `shown` are changes that the page shows before they are saved

async function counted(kind, work) {
  pending[kind] += 1;
  try {
    return await work();
  } finally {
    pending[kind] -= 1;
  }
}

// Show the server's answer in `box`. While it says that the work goes on (202), ask again. Gives whether it worked.
const follow = (box, request) => counted("requests", async () => {
  try {
    for (let answer = await request; ; answer = await fetch(one("[data-poll]", box).dataset.poll)) {
      const [text, status] = [await answer.text(), one("[data-poll] [data-status]", box)];
      if (!answer.headers.get("Content-Type").startsWith("text/html")) return fail(box, text);
      const fresh = document.createRange().createContextualFragment(text);
      // Only the bar is replaced, so that Cancel keeps the keyboard's focus.
      if (answer.status === 202 && status) status.replaceWith(one("[data-status]", fresh));
      else box.replaceChildren(fresh);
      if (answer.status === 202) continue;
      start(box);
      return answer.ok;
    }
  } catch {
    return fail(box, NO_ANSWER);
  }
});

// Load the parts of the page that load by themselves, and go to what was asked for.
function start(within) {
  for (const box of all("[data-load]", within)) follow(box, fetch(box.dataset.load));
  one(".passage mark", within)?.scrollIntoView({ block: "nearest" });
  if (document.activeElement === document.body) one("tr[data-position]", within)?.focus({ preventScroll: true });
}

function fail(box, message) {
  box.replaceChildren(Object.assign(document.createElement("p"), { className: "error", role: "alert", textContent: message }));
  return false;
}

function newToast() {
  const toast = one("#toast").content.firstElementChild.cloneNode(true);
  one("#toasts").append(toast);
  return toast.firstElementChild;
}

const closeToasts = (selector = "") => all(`#toasts > :not(:has(progress))${selector}`).forEach((toast) => toast.remove());

// Post files. Unlike fetch, XMLHttpRequest tells how far it has got.
function upload(address, body, box) {
  box.replaceChildren(one("#uploading").content.cloneNode(true));
  return new Promise((resolve, reject) => {
    const request = Object.assign(new XMLHttpRequest(), { onerror: reject });
    request.upload.onprogress = ({ loaded, total }) => Object.assign(one("progress", box), { max: total, value: loaded });
    request.onload = () => {
      box.replaceChildren();
      resolve(new Response(request.response, { status: request.status, headers: { "Content-Type": request.getResponseHeader("Content-Type") } }));
    };
    request.open("POST", address);
    request.send(body);
  });
}

// The server queues each write as it arrives. They are sent one at a time, so that they arrive in order.
let lastSent = Promise.resolve();
function send(address, body, box) {
  body.set("page", PAGE_ID);
  if ([...body.values()].some((value) => value.size)) return counted("unsent", () => upload(address, body, box));
  const post = () => fetch(address, { method: "POST", body });
  return counted("unsent", () => (lastSent = lastSent.then(post, post)));
}

// Run a form's action, and show how it went. Gives whether it worked.
const act = (form, body = new FormData(form)) => counted("requests", async () => {
  closeToasts(":not(:has([role=alert]))");
  const [box, typed] = [newToast(), all("input, select, textarea", form).map((control) => [control, control.value])];
  const hasWorked = await follow(box, send(form.getAttribute("action"), body, box));
  if (hasWorked) for (const [control, value] of typed) control.savedValue = value;
  if (hasWorked && one("[data-quiet]", box)) box.parentNode.remove();
  if (hasWorked && form.dataset.then) await goTo(form.dataset.then, box);
  else if (hasWorked || body.has("seen")) await refresh();
  return hasWorked;
});

// Save a change that the page shows already. Its progress appears only if it is slow. Gives whether it worked.
let lastSaved = Promise.resolve();
function actQuietly(form, body) {
  const box = newToast();
  const answer = send(form.getAttribute("action"), body, box);
  box.parentNode.classList.add("quiet");
  refreshes += 1; // one that is under way would not show this change
  const saved = counted("shown", () => (lastSaved = lastSaved.then(() => follow(box, answer))));
  return counted("requests", async () => {
    const hasWorked = await saved;
    if (hasWorked && !one("[data-warning]", box)) box.parentNode.remove();
    if (!hasWorked || isOutdated) await refresh();
    return hasWorked;
  });
}

async function goTo(address, box) {
  if (new URL(address, location).pathname !== location.pathname) {
    sessionStorage.setItem("done", box.innerHTML);
    return location.assign(address);
  }
  history.replaceState(null, "", address);
  one("#panel").dataset.again = address;
  await refresh();
}

// Fetch the page again, and put it in place of the old one. If it is slow, wait for it or else show its progress.
let refreshes = 0;
let isOutdated = false;
const refresh = ({ isPatient = true } = {}) => counted("requests", async () => {
  isOutdated = true;
  const turn = ++refreshes;
  let answer;
  do answer = pending.shown ? null : await fetch(one("#panel")?.dataset.again ?? location.href).catch(() => null);
  while (answer?.status === 202 && isPatient && turn === refreshes);
  const fresh = new DOMParser().parseFromString((await answer?.text()) ?? "", "text/html");
  if (turn !== refreshes || !one("main", fresh)) return;
  isOutdated = false;
  one("[autofocus]", fresh)?.removeAttribute("autofocus");
  one(".top").replaceWith(one(".top", fresh));
  replaceKeepingInput(one("main"), one("main", fresh));
  document.dispatchEvent(new Event("refreshed"));
  start(one("main"));
});

// Replace a part of the page, but keep what is being typed, what is open or chosen, and the focus.
function replaceKeepingInput(old, fresh) {
  const parts = "input, select, textarea, details, button, summary, a, [id]";
  const keyed = (within) => all(parts, within).map((part) => [keyOf(part), part]);
  const [before, after, focused] = [keyed(old), new Map(keyed(fresh).reverse()), document.activeElement];
  const [start, end] = [focused.selectionStart, focused.selectionEnd];
  old.replaceWith(fresh);
  for (let [key, part] of before) {
    let twin = after.get(key);
    if (!twin) continue;
    if (part.open) twin.open = true;
    if (part.ariaSelected) twin.ariaSelected = part.ariaSelected;
    if (isUnsaved(part) && part.matches("select")) twin.value = all("option", twin).some((each) => each.value === part.value) ? part.value : twin.value;
    else if (isUnsaved(part)) twin.replaceWith((twin = part));
    if (part !== focused) continue;
    twin.focus({ preventScroll: true });
    if (twin === part && start !== null) twin.setSelectionRange?.(start, end);
  }
}

// What identifies an element in a fresh copy of the page: its id, or else its form and its name.
function keyOf(part) {
  if (part.id) return part.id;
  const form = part.form ?? part.closest("form") ?? one("form", part);
  const hidden = form ? all("[type=hidden]:not([name=seen], [name=step])", form).map((input) => input.value) : [];
  const name = part.name || (part.matches("details") ? "" : part.textContent);
  return JSON.stringify([part.parentNode.closest("[id]")?.id, form?.getAttribute("action"), hidden, part.tagName, name]);
}

function isUnsaved(control) {
  if (!control.form || !control.matches("input:not([type=hidden]), select, textarea") || control.value === control.savedValue) return false;
  if (control.matches("select")) return !(control.selectedOptions[0]?.defaultSelected ?? true) && (control.selectedIndex > 0 || !!one("[selected]", control));
  return control.matches("[type=checkbox], [type=radio]") ? control.checked !== control.defaultChecked : control.value !== control.defaultValue;
}

// Have the server make a file as a job, and then save it.
function download(event, address) {
  event.preventDefault();
  const box = newToast();
  follow(box, fetch(address, { method: "POST" })).then(() => one("a[download]", box)?.click());
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.matches("[data-download]")) return download(event, `${event.submitter.formAction}?${new URLSearchParams(new FormData(form))}`);
  if (form.getAttribute("method") !== "post") return;
  event.preventDefault();
  const body = new FormData(form, event.submitter);
  const contents = JSON.stringify([...body].map(([name, value]) => [name, value.name ?? value]));
  if (form.beingSent === contents && !form.matches("[data-repeats]")) return; // a double click
  if (form.dataset.confirm && !confirm(form.dataset.confirm.replace("{corpus}", body.get("corpus")))) return;
  form.beingSent = contents;
  await act(form, body);
  form.beingSent = null;
});

document.addEventListener("click", (event) => {
  const { target } = event;
  if (target.matches("[data-cancel]")) {
    target.disabled = true;
    fetch(target.dataset.cancel, { method: "POST" });
  }
  if (target.matches("#toasts .close")) target.parentNode.remove();
  if (target.closest("a[data-download]")) download(event, target.closest("a").href);
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && closeToasts());
addEventListener("beforeunload", (event) => pending.unsent && event.preventDefault());

const address = new URL(location);
if (address.searchParams.has("token")) {
  address.searchParams.delete("token"); // a cookie holds it now, so a bookmark does not
  history.replaceState(null, "", address);
}
if (sessionStorage.getItem("done")) {
  newToast().innerHTML = sessionStorage.getItem("done");
  sessionStorage.removeItem("done");
}
// Report the jobs that other pages began. A page that lists what the database holds is then shown afresh.
for (const job of all("template[data-job]")) {
  counted("requests", async () => {
    await follow(newToast(), fetch(job.dataset.job));
    if (job.matches("[data-refreshes]")) await refresh();
  });
}
start(document);
