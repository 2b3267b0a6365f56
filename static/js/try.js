// The welcome page's paragraph, whose words a stranger can look up.
"use strict";

(() => {
  const sample = document.getElementById("sample");
  const meaning = document.getElementById("meaning");
  if (!sample) return;

  async function lookUp(word) {
    sample.querySelector(".current")?.classList.remove("current");
    word.classList.add("current");
    const address = sample.dataset.address.replace(/0$/, word.dataset.i);
    await htmx.ajax("GET", address, { source: sample, target: meaning }).catch(() => {});
    meaning.scrollTop = 0;
    (meaning.querySelector(".senses li") ?? meaning).scrollIntoView({ block: "nearest" });
  }

  for (const word of sample.querySelectorAll(".highlight")) {
    word.tabIndex = 0;
    word.setAttribute("role", "button");
  }
  sample.addEventListener("htmx:responseError", ({ detail }) => {
    if (!refusalIn(detail.xhr)) return;
    const notice = Object.assign(document.createElement("p"), { className: "notice problem" });
    notice.textContent = refusalIn(detail.xhr);
    meaning.replaceChildren(notice);
  });
  sample.addEventListener("click", ({ target }) => target.dataset.i && lookUp(target));
  sample.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    lookUp(event.target);
  });
})();
