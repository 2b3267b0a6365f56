// Keeps what was typed or ticked in a form until the server has it.
// A draft outlives a reload and signing in again, but not the tab or signing out.
"use strict";

(() => {
  const { learner } = document.body.dataset;
  const drafts = store("sessionStorage");
  const FORMS = "form[method=post], form[hx-post]";
  const NEVER_KEPT = ["hidden", "password", "file"];

  const isTick = ({ type }) => type === "radio" || type === "checkbox";
  const nameOf = (field) => (field.type === "checkbox" ? `${field.name}=${field.value}` : field.name);
  const fieldsOf = (form) =>
    Array.from(form.querySelectorAll("input, textarea, select")).filter(
      (field) => field.name && !NEVER_KEPT.includes(field.type),
    );

  function keyOf(form) {
    const address = form.getAttribute("action") ?? location.pathname + location.search;
    return `draft:${learner}:${form.dataset.draft ?? address}`;
  }

  function valueOf(field) {
    if (field.type === "checkbox") return field.checked;
    if (field.multiple) return Array.from(field.selectedOptions, ({ value }) => value);
    return field.type === "radio" ? field.form.elements.namedItem(field.name).value : field.value;
  }

  function show(field, value) {
    if (isTick(field)) field.checked = field.type === "radio" ? field.value === value : value;
    else if (!field.multiple) field.value = value;
    else for (const option of field.options) option.selected = value.includes(option.value);
  }

  // `seen` says what the form showed at first, so that an old draft cannot undo a newer save.
  function keep(form, fields) {
    const draft = drafts.read(keyOf(form)) ?? { values: {} };
    for (const field of fields) {
      draft.values[nameOf(field)] = valueOf(field);
      // A withdrawal is kept, but consent takes a tick that was made just now.
      if ("consent" in field.dataset && field.checked) delete draft.values[nameOf(field)];
    }
    drafts.write(keyOf(form), { ...draft, seen: form.elements.seen?.value });
  }

  function restore(form) {
    const draft = drafts.read(keyOf(form));
    if (!draft) return;
    if (form.querySelector("[aria-invalid]")) return keep(form, []);
    const changed = fieldsOf(form).filter(
      (field) =>
        !field.disabled &&
        nameOf(field) in draft.values &&
        String(draft.values[nameOf(field)]) !== String(valueOf(field)),
    );
    if (!changed.length) return;
    for (const field of changed) show(field, draft.values[nameOf(field)]);
    if (form.elements.seen) form.elements.seen.value = draft.seen;
    form.closest("details")?.setAttribute("open", "");
    if (form.dataset.draft) return;
    for (const field of changed) (field.closest("label, .field") ?? field).classList.add("restored");
    sayUnsaved(form);
  }

  function sayUnsaved(form) {
    const { unsaved, discard } = document.getElementById("main").dataset;
    const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
    const notice = make("p", { className: "notice unsaved", role: "status" });
    const button = make("button", { type: "button", className: "button plain", textContent: discard });
    notice.append(unsaved, " ", button);
    button.addEventListener("click", () => {
      drafts.write(keyOf(form), null);
      location.assign(location.pathname + location.search);
    });
    form.prepend(notice);
  }

  // The page after a submission tells whether it arrived: a refusal or the sign-in page says no.
  function settleLastSubmission() {
    const [{ responseStatus = 200, redirectCount }] = performance.getEntriesByType("navigation");
    const key = drafts.read("submitted");
    if (key && learner && responseStatus < 400 && redirectCount) drafts.write(key, null);
    drafts.write("submitted", null);
  }

  settleLastSubmission();
  if (!learner) return;

  document.addEventListener("input", ({ target }) => {
    if (target.form?.matches(FORMS) && fieldsOf(target.form).includes(target)) {
      keep(target.form, [target]);
    }
  });
  document.addEventListener("submit", ({ target }) => {
    if (target.method === "post") drafts.write("submitted", keyOf(target));
  });
  document.addEventListener("htmx:load", ({ target }) => {
    [target, ...target.querySelectorAll("form")].filter((each) => each.matches(FORMS)).forEach(restore);
  });
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    const form = detail.requestConfig.elt;
    if (!detail.shouldSwap || !form.matches(FORMS)) return;
    if (!detail.serverResponse.includes('aria-invalid="true"')) drafts.write(keyOf(form), null);
  });
  document.getElementById("sign-out")?.addEventListener("submit", () => drafts.clear());
})();
