// Small behaviours that pages ask for with data attributes, since the content security policy allows no inline script.
"use strict";

(() => {
  const toast = document.getElementById("toast");
  let fading;

  function say(text, seconds = 3) {
    toast.textContent = text;
    clearTimeout(fading);
    fading = setTimeout(() => (toast.textContent = ""), seconds * 1000);
  }

  function on(type, selector, handle) {
    document.addEventListener(type, (event) => {
      const element = event.target.closest?.(selector);
      if (element) handle(element, event);
    });
  }

  // A view can send `HX-Trigger: {"toast": "…"}`. A refusal arrives as plain text.
  document.addEventListener("toast", (event) => say(event.detail.value));
  document.addEventListener("htmx:sendError", () => say(toast.dataset.offline, 10));
  document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
    const isRefusal = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
    say(isRefusal ? xhr.responseText : toast.dataset.failed, 10);
  });

  // The first click of a double click may move the rows, and the second would then decide on another one.
  document.addEventListener(
    "click",
    (event) => {
      if (event.detail < 2 || !event.target.closest("[data-single-clicks] button")) return;
      event.preventDefault();
      event.stopPropagation();
    },
    true,
  );

  // On a phone the current tab may lie beyond the edge.
  const tab = document.querySelector(".tabs > [aria-current]");
  if (tab) tab.parentElement.scrollLeft = tab.offsetLeft - (innerWidth - tab.offsetWidth) / 2;

  on("click", "[data-opens]", (button) => document.getElementById(button.dataset.opens).showModal());

  on("click", "[data-copy]", (button) =>
    Promise.resolve()
      .then(() => navigator.clipboard.writeText(button.dataset.copy))
      .then(() => say(toast.dataset.copied))
      .catch(() => window.prompt(button.textContent.trim(), button.dataset.copy)),
  );

  on("submit", "form[data-confirm]", (form, event) => {
    if (!window.confirm(form.dataset.confirm)) event.preventDefault();
  });

  on("change", "form[data-submits-on-change]", (form) => {
    form.setAttribute("aria-busy", "true");
    form.requestSubmit();
  });
  window.addEventListener("pageshow", () => document.querySelector("form[aria-busy]")?.removeAttribute("aria-busy"));

  on("dragover", ".dropzone", (zone, event) => {
    event.preventDefault();
    zone.classList.add("over");
  });
  on("dragleave", ".dropzone", (zone) => zone.classList.remove("over"));
  on("drop", ".dropzone", (zone, event) => {
    event.preventDefault();
    zone.classList.remove("over");
    if (event.dataTransfer.files.length !== 1) return say(zone.dataset.oneAtATime);
    const input = zone.querySelector("input[type=file]");
    input.files = event.dataTransfer.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  });

  // A picture that fails to load makes way for the placeholder behind it. Error events do not bubble.
  const hideIfBroken = (image) => image.matches?.("img[data-optional]") && image.complete && !image.naturalWidth && (image.hidden = true);
  document.addEventListener("error", (event) => hideIfBroken(event.target), true);
  document.querySelectorAll("img[data-optional]:not([loading=lazy])").forEach(hideIfBroken);
})();
