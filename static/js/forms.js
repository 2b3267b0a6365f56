// What every form needs: a fresh token, one submission, and a word on failure.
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
  const sentAt = new WeakMap();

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
    // The page's own token lets the server tell that the same form was sent twice.
    if (!form.elements.page_token) {
      const own = { type: "hidden", name: "page_token", value: token.value };
      form.append(Object.assign(document.createElement("input"), own));
    }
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
