// What every form needs: a fresh token, one submission, a word on failure, and nothing typed lost.
"use strict";

// From the cookie, because signing in again in another tab outdates the page's own token.
function csrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? "";
}

// The server's own sentence, when a request was too large or came too often.
function refusalIn(xhr) {
  const isPlain = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  return isPlain && [413, 429].includes(xhr.status) ? xhr.responseText : "";
}

(() => {
  const DOUBLE_CLICK_MS = 1000;
  const FIELDS = "[data-draft] :is(textarea, input:not([type=hidden]))";
  // A draft outlives signing in again, but not the tab or signing out.
  const drafts = store("sessionStorage");
  const keyOf = (field) =>
    `draft:${document.body.dataset.learner}:${field.form.dataset.draft}:${field.name}`;
  const save = (field) => drafts.write(keyOf(field), field.value);
  const sentAt = new WeakMap();

  function restoreDrafts() {
    for (const field of document.querySelectorAll(FIELDS)) {
      const draft = drafts.read(keyOf(field));
      if (field.form.querySelector("[aria-invalid]")) save(field);
      else if (draft !== null && draft !== field.value) {
        field.value = draft;
        field.closest("details")?.setAttribute("open", "");
      }
    }
  }

  document.addEventListener("input", ({ target }) => target.matches(FIELDS) && save(target));
  document.addEventListener("htmx:load", restoreDrafts);
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (!detail.shouldSwap) return;
    for (const field of detail.requestConfig.elt.querySelectorAll(FIELDS)) {
      drafts.write(keyOf(field), null);
    }
  });
  document.getElementById("sign-out")?.addEventListener("submit", () => drafts.clear());

  document.addEventListener("htmx:configRequest", ({ detail }) => {
    detail.headers["X-CSRFToken"] = csrfToken();
  });
  document.addEventListener("htmx:afterRequest", ({ detail }) => {
    const failure = detail.requestConfig.elt.closest("form, section")?.querySelector(".failure");
    if (!failure) return;
    failure.textContent = refusalIn(detail.xhr) || failure.dataset.failed;
    failure.hidden = detail.successful || Boolean(detail.xhr.getResponseHeader("HX-Redirect"));
  });

  document.addEventListener("submit", (event) => {
    const form = event.target;
    const token = form.elements.csrfmiddlewaretoken;
    if (!token) return;
    token.value = csrfToken() || token.value;
    if (event.timeStamp - (sentAt.get(form) ?? -Infinity) < DOUBLE_CLICK_MS) event.preventDefault();
    else sentAt.set(form, event.timeStamp);
  });

  // Where each answer brings the next question, a double click or a held key would answer that too.
  const isSteady = ({ target }) => target.closest("[data-steady]") && target.form;
  document.addEventListener("click", (event) => {
    if (event.detail > 1 && isSteady(event)) event.preventDefault();
  });
  // The second press may land beside the new button, and would take the focus from it.
  let wasSteady = false;
  document.addEventListener("mousedown", (event) => {
    if (event.detail === 1) wasSteady = isSteady(event) && event.target.matches("button");
    else if (wasSteady) event.preventDefault();
  });
  document.addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter" && isSteady(event)) event.preventDefault();
  });

  document.addEventListener("change", ({ target }) => {
    if (!target.dataset.mostBytes) return;
    const isTooLarge = target.files[0]?.size > Number(target.dataset.mostBytes);
    target.setCustomValidity(isTooLarge ? target.dataset.tooLarge : "");
    target.reportValidity();
  });
  document.addEventListener("click", ({ target }) => target.closest("[data-print]") && print());

  // One word of a cloud is chosen at a time.
  document.addEventListener("click", ({ target }) => {
    for (const button of target.closest(".cloud > button")?.parentElement.children ?? []) {
      button.setAttribute("aria-pressed", button === target);
    }
  });
})();
