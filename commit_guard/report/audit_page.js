"use strict";
// The page is complete without this script, which only filters and sorts its rows.
const form = document.getElementById("filters");
const table = document.getElementById("secrets");
const more = document.getElementById("more");
// Laying out thousands of rows at each key press is slow. Printing shows every match.
const FIRST_ROWS = 200;
const rows = table ? Array.from(table.tBodies[0].rows) : [];
const texts = new Map(rows.map((row) => [row, row.textContent.toLowerCase()]));
const collator = new Intl.Collator(undefined, { numeric: true });

function filter(limit = FIRST_ROWS) {
  const { search, state, repository, age } = Object.fromEntries(new FormData(form));
  const words = search.toLowerCase().split(/\s+/);
  let matches = 0;
  for (const row of rows) {
    const fits =
      (!state || row.dataset.state === state) &&
      (!age || row.dataset.age === age) &&
      (!repository || row.dataset.repository.split("\n").includes(repository)) &&
      words.every((word) => texts.get(row).includes(word));
    if (fits) matches += 1;
    row.hidden = !fits;
    row.classList.toggle("beyond", matches > limit);
  }
  const chosen = [state, repository, age, search.trim()].filter(Boolean).join(", ");
  const counts = `${matches.toLocaleString("en")} of ${rows.length.toLocaleString("en")}`;
  document.getElementById("shown").textContent = `Showing ${counts} (${chosen || "all"}).`;
  more.hidden = matches <= limit;
  more.textContent = `List more than the first ${FIRST_ROWS}`;
}

function sort(button) {
  const heading = button.parentElement;
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.children) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const key = button.dataset.key;
  rows.sort(
    (a, b) =>
      sign * collator.compare(a.dataset[key], b.dataset[key]) || a.dataset.rank - b.dataset.rank,
  );
  table.tBodies[0].replaceChildren();
  for (const row of rows) table.tBodies[0].append(row);
  filter();
}

function choose(bar) {
  const field = form.elements[bar.dataset.field];
  field.value = field.value === bar.dataset.value ? "" : bar.dataset.value;
  form.elements.state.value = "open";
  filter();
}

if (table) {
  form.hidden = false;
  if (!rows.some((row) => row.dataset.state === "open")) form.elements.state.value = "";
  form.addEventListener("input", () => filter());
  form.addEventListener("submit", (event) => event.preventDefault());
  more.addEventListener("click", () => filter(Infinity));
  for (const button of table.querySelectorAll("th button")) {
    button.addEventListener("click", () => sort(button));
  }
  for (const bar of document.querySelectorAll(".bar")) {
    bar.addEventListener("click", () => choose(bar));
  }
  filter();
}
