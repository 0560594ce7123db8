// Headword's related searches, for an archive's own pages. It needs nothing else, and sets no cookie.
//   data-endpoint or data-file   the public endpoint, or a copy of the static file
//   data-input                   a CSS selector for the search box
//   data-target                  a CSS selector for the element to fill; without it, they follow the box's form
//   data-label                   the heading
//   data-limit                   how many to show at most
(() => {
  "use strict";

  const options = document.currentScript.dataset;
  const TYPING_PAUSE_MS = 200;

  async function getJson(address) {
    const response = await fetch(address, { credentials: options.file ? "same-origin" : "omit" });
    if (!response.ok) throw new Error(`${address} answered ${response.status}`);
    return response.json();
  }

  async function fromEndpoint(query) {
    const address = new URL(options.endpoint, document.baseURI);
    address.searchParams.set("q", query);
    return (await getJson(address)).suggestions;
  }

  let file;

  async function fromFile(query) {
    file ??= await getJson(options.file);
    const characters = [...query.normalize("NFKC").toLowerCase().normalize("NFKC")];
    const folded = characters.map((character) => file.folds[character] ?? character).join("").trim().replace(/\s+/g, " ");
    const texts = Object.hasOwn(file.queries, folded) ? file.queries[folded] : [];
    return texts.map((text) => ({ text, url: file.search_url.replaceAll("{query}", encodeURIComponent(text)) }));
  }

  function link({ text, url }, input) {
    const anchor = document.createElement("a");
    anchor.textContent = text;
    // Addresses are in UTF-8, so a page in another encoding searches through its own form.
    const isUsable = /^https?:\/\//i.test(url) && (document.characterSet === "UTF-8" || !input.form);
    anchor.href = isUsable ? url : "#";
    if (!isUsable) {
      anchor.addEventListener("click", (event) => {
        event.preventDefault();
        input.value = text;
        input.dispatchEvent(new Event("input", { bubbles: true }));
        input.form?.requestSubmit();
      });
    }
    return anchor;
  }

  function start() {
    const input = document.querySelector(options.input || "input[type=search]");
    if (!input) return console.warn("Headword found no search box. Set data-input to its CSS selector.");

    const label = options.label ?? "Related searches";
    const box = Object.assign(document.createElement("nav"), { className: "headword-related", hidden: true });
    box.setAttribute("aria-label", label);
    const target = options.target && document.querySelector(options.target);
    if (target) target.append(box);
    else (input.form ?? input).after(box);

    // A sheet made here is allowed by any content security policy, and :where() lets the site's own rules win.
    if (document.adoptedStyleSheets) {
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(":where(.headword-related:not([hidden])) { display: flex; flex-wrap: wrap; gap: 0.25em 1em; margin: 0.5em 0 }");
      document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
    }

    let latest;

    async function show(query) {
      latest = query;
      let found = [];
      try {
        if (query.trim()) found = await (options.file ? fromFile : fromEndpoint)(query);
      } catch (error) {
        console.warn("Headword has no related searches to show. Is this site among the allowed ones?", error);
      }
      if (query !== latest) return; // an answer to a later query may have come first
      const heading = Object.assign(document.createElement("span"), { textContent: label });
      const links = found.slice(0, Number(options.limit) || 10).map((suggestion) => link(suggestion, input));
      box.replaceChildren(heading, ...links);
      box.hidden = !links.length;
    }

    let pause;
    input.addEventListener("input", () => {
      clearTimeout(pause);
      pause = setTimeout(() => show(input.value), TYPING_PAUSE_MS);
    });
    // Some results pages leave the box empty, and have the query only in their address.
    show(input.value || new URLSearchParams(location.search).get(input.name) || "");
  }

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
})();
