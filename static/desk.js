// The editor's desk: what the book and vocabulary pages need beyond headword.js and keyboard.js.
"use strict";

(() => {
  let byPointer = false;
  document.addEventListener("pointerdown", () => (byPointer = true));
  document.addEventListener("keydown", () => (byPointer = false));

  // A menu or slider that was worked with the mouse gives the keys back; one worked with the arrow keys keeps them.
  const keepsFocus = () => document.activeElement.matches(byPointer ? "input:not([type=range])" : "input, select");

  function moveTo(row, preventScroll = false) {
    if (!row) return;
    row.click(); // keyboard.js makes a clicked row the current one
    if (!keepsFocus()) row.focus({ preventScroll });
  }

  // The server marks the row to go to: the first after a new ranking, or the one that an undo brought back.
  function followServer(isNewPage) {
    const row = document.querySelector("[data-takes-cursor]");
    row?.removeAttribute("data-takes-cursor");
    moveTo(row, isNewPage || byPointer);
    if (document.activeElement.matches(".desk select")) moveTo(document.querySelector("[data-row].current"), true);
    lightBlurb();
  }

  function lightBlurb() {
    const row = document.querySelector("[data-row].current")?.dataset.tag;
    for (const mark of document.querySelectorAll("mark[data-tags]")) mark.classList.toggle("lit", mark.dataset.tags.split(" ").includes(row));
  }

  function edit(field, isEditing) {
    field.hidden = field.disabled = !isEditing;
    field.value = field.defaultValue;
    if (!isEditing) return field.closest("[data-row]").focus();
    field.focus();
    field.select();
  }

  document.addEventListener("click", ({ target }) => {
    if (target.closest("[data-edits]")) edit(target.closest("[data-row]").querySelector("[data-edited]"), true);
    if (target.closest("[data-jumps]")) {
      const lists = [...document.querySelectorAll("[data-list]")].filter((list) => list.querySelector("[data-row]"));
      const next = lists[(lists.findIndex((list) => list.querySelector(".current")) + 1) % lists.length];
      moveTo(next?.querySelector("[data-row]:not(.decided)") ?? next?.querySelector("[data-row]"));
    }
    lightBlurb();
  });
  document.addEventListener("keydown", ({ key, target }) => key === "Escape" && target.matches("[data-edited]") && edit(target, false));
  document.addEventListener("focusin", lightBlurb);
  // The field is emptied as soon as it is sent, so that the next tag can be typed before the answer comes.
  document.addEventListener("htmx:beforeSend", ({ target }) => target.matches("form[data-resets]") && target.reset());
  document.addEventListener("htmx:afterSettle", ({ target }) => followServer(target.matches("main")));
  followServer(true);
})();
