// Search and the narrow menu. Everything else on a page works without scripts.
"use strict";

document.documentElement.classList.add("scripted");

const MOST_RESULTS = 40;

function element(tag, className, text) {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

/** Entries that hold every word: whole names first, then names, then summaries. */
function search(query) {
  const wanted = query.trim().toLowerCase();
  const words = wanted.split(/\s+/);
  const found = [];
  for (const { contract, page, entries } of window.searchIndex) {
    for (const [name, kind, anchor, summary] of entries) {
      const lower = name.toLowerCase();
      const text = `${lower} ${summary.toLowerCase()}`;
      if (!words.every((word) => text.includes(word))) continue;
      const isWhole = lower === wanted || lower.endsWith(`.${wanted}`);
      const isInName = words.every((word) => lower.includes(word));
      const rank = (isWhole ? 0 : isInName ? 2 : 4) + (kind === "field" ? 1 : 0);
      found.push({ rank, name, kind, anchor, summary, contract, page });
    }
  }
  return found.sort((a, b) => a.rank - b.rank || a.name.length - b.name.length);
}

function resultLink({ name, kind, anchor, summary, contract, page }) {
  const link = element("a", "", "");
  link.href = `${document.body.dataset.root}${page}#${anchor}`;
  link.append(
    element("code", "key", name),
    element("span", "where", `${contract} ${kind}`),
    element("span", "summary", summary),
  );
  return link;
}

document.addEventListener("DOMContentLoaded", () => {
  const input = document.querySelector(".search input");
  const results = document.querySelector(".search .results");
  const menu = document.querySelector(".menu");

  function showMenu(isOpen) {
    menu.setAttribute("aria-expanded", isOpen);
    document.body.classList.toggle("menu-open", isOpen);
  }

  function showResults() {
    results.hidden = !input.value.trim();
    if (results.hidden) return;
    const found = search(input.value);
    results.replaceChildren(...found.slice(0, MOST_RESULTS).map(resultLink));
    const more = found.length - MOST_RESULTS;
    if (more > 0) results.append(element("p", "muted", `${more} more. Add a word.`));
    if (!found.length) results.append(element("p", "muted", "Nothing matches."));
  }

  input.addEventListener("input", showResults);
  input.addEventListener("click", showResults);
  menu.addEventListener("click", () => {
    showMenu(!document.body.classList.contains("menu-open"));
  });
  document.addEventListener("click", ({ target }) => {
    if (target !== input) results.hidden = true;
    if (target.closest("a")) showMenu(false);
  });
  document.addEventListener("keydown", (event) => {
    const stops = results.hidden ? [input] : [input, ...results.querySelectorAll("a")];
    const at = stops.indexOf(document.activeElement);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") {
      results.hidden = true;
      showMenu(false);
    } else if (event.key === "/" && at !== 0) {
      event.preventDefault();
      input.select();
    } else if (event.key === "Enter" && at === 0) {
      stops[1]?.click();
    } else if (step && at >= 0) {
      event.preventDefault();
      stops[at + step]?.focus();
    }
  });
});
