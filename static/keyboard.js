// Working a page from the keyboard.
//   data-key="a"   the key clicks this element, or focuses it if it is a field; data-key-label names it under "?"
//   data-row       (with an id) a row that j and k walk through; keys inside the current row come first
//   data-advance   on a row's button: pressing it moves on to the next row
//   data-start     on a row: it is current when the page opens
"use strict";

(() => {
  const help = document.getElementById("keys");
  const enabled = document.getElementById("keys-enabled");
  const FIELD = "textarea, select, input:not([type=checkbox], [type=radio], [type=button], [type=submit])";

  const isShown = (element) => element.checkVisibility() && !element.disabled;
  const rows = () => [...document.querySelectorAll("[data-row]")].filter(isShown);

  let cursor = null; // the current row's id and place, which outlive the swaps that replace its element

  function makeCurrent(row) {
    document.querySelector("[data-row].current")?.classList.remove("current");
    if (!row) return;
    row.classList.add("current");
    cursor = { id: row.id, place: rows().indexOf(row) };
  }

  function move(step) {
    const all = rows();
    const place = all.findIndex((row) => row.classList.contains("current"));
    const row = all[Math.min(Math.max(place + step, 0), all.length - 1)];
    if (!row) return;
    makeCurrent(row);
    row.tabIndex = -1;
    row.focus();
  }

  function restoreCursor() {
    const all = rows();
    if (!cursor) return makeCurrent(all.find((row) => "start" in row.dataset));
    makeCurrent(all.find((row) => row.id === cursor.id) ?? all[Math.min(cursor.place, all.length - 1)]);
  }

  function targetOf(key) {
    const bound = [...document.querySelectorAll("[data-key]")].filter((element) => element.dataset.key === key && isShown(element));
    return bound.find((element) => element.closest("[data-row].current")) ?? bound.find((element) => !element.closest("[data-row]"));
  }

  function press(key) {
    if ((key === "j" || key === "k") && rows().length) {
      move(key === "j" ? 1 : -1);
      return true;
    }
    const target = targetOf(key);
    if (target?.matches(FIELD)) target.focus();
    else target?.click();
    return Boolean(target);
  }

  // Keys pressed while an action is under way wait for its answer, so that a quick hand loses none.
  const underWay = new Set();
  const waiting = [];

  function playWaiting() {
    while (waiting.length && !underWay.size) {
      const key = waiting.shift();
      const field = document.activeElement;
      if (!field.matches(FIELD)) press(key);
      else if (key.length === 1) document.execCommand("insertText", false, key);
      else if (key === "Enter") field.form?.requestSubmit();
    }
  }

  document.addEventListener("htmx:beforeSend", ({ detail: { xhr, requestConfig, elt } }) => {
    if (requestConfig.verb === "get" && !elt.dataset.key) return;
    underWay.add(xhr);
    xhr.addEventListener("loadend", () => {
      underWay.delete(xhr);
      if (xhr.status !== 200 && xhr.status !== 204) waiting.length = 0; // they were meant for a page that did not come
      playWaiting();
    });
  });

  document.addEventListener("keydown", (event) => {
    const isAltGraph = event.getModifierState("AltGraph");
    if (event.metaKey || ((event.ctrlKey || event.altKey) && !isAltGraph) || event.isComposing) return;
    if (!enabled.checked || document.querySelector("dialog[open]")) return;
    if (event.target.matches(FIELD)) {
      if (event.key === "Escape") event.target.blur();
    } else if (event.key === "Enter" && event.target.matches("a, button, summary")) {
      // The focused control has it.
    } else if (underWay.size && (event.key.length === 1 || event.key === "Enter")) {
      waiting.push(event.key);
      event.preventDefault();
    } else if (press(event.key)) {
      event.preventDefault();
    }
  });

  document.addEventListener("click", ({ target }) => {
    const row = target.closest("[data-row]");
    if (row) makeCurrent(row);
    if (target.closest("[data-advance]")) move(1);
    if (target.closest("[data-opens=keys]")) listKeys();
  });
  document.addEventListener("focusin", ({ target }) => target.closest("[data-row]") && makeCurrent(target.closest("[data-row]")));
  document.addEventListener("htmx:afterSettle", restoreCursor);

  function listKeys() {
    const list = help.querySelector("dl");
    const labels = new Map(rows().length ? [["j", list.dataset.next], ["k", list.dataset.previous]] : []);
    for (const element of document.querySelectorAll("main [data-key]")) {
      const words = element.cloneNode(true);
      words.querySelector("kbd")?.remove();
      const label = element.dataset.keyLabel ?? element.ariaLabel ?? element.placeholder ?? words.textContent;
      if (!labels.has(element.dataset.key)) labels.set(element.dataset.key, label.trim());
    }
    list.replaceChildren();
    for (const [key, label] of labels) {
      list.appendChild(document.createElement("dt")).appendChild(document.createElement("kbd")).textContent = key;
      list.appendChild(document.createElement("dd")).textContent = label;
    }
  }

  enabled.checked = localStorage.getItem("keys") !== "off";
  enabled.addEventListener("change", () => localStorage.setItem("keys", enabled.checked ? "on" : "off"));
  restoreCursor();
})();
