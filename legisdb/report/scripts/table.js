// A table that sorts and pages, and keeps its header and first column in view.

const PAGE_ROWS = 20;
const MOST_PRINTED = 600;
// By page and table, so that going back, or choosing a filter, keeps the reader's order.
const tableStates = new Map();

const text = (head, value, cell) => ({ head, value, cell });
const prose = (head, value, cell) => ({ head, value, cell, kind: "prose" });
const numeric = (head, value, show = number) => ({
  head,
  value,
  cell: (row) => show(value(row), row),
  kind: "number",
});
const measure = (head, value, places) => numeric(head, value, (x) => decimal(x, places));
const percentage = (head, value, places) => numeric(head, value, (x) => percent(x, places));
const dated = (head, value) => ({ head, value, cell: (row) => day(value(row)), kind: "short" });
const named = (head, item) => ({
  head,
  value: (row) => item(row)?.sortKey ?? item(row)?.label,
  cell: (row) => link(item(row)),
  kind: "name",
});

const legislatureColumn = (value) => ({ head: "Legislature", value, mustVary: true });

function ordered(rows, column, isDescending) {
  const compare = column.kind === "number" ? (a, b) => a - b : collator.compare;
  const keyed = rows.map((row) => [column.value(row), row]);
  keyed.sort(([a], [b]) =>
    a == null || b == null ? (a == null) - (b == null) : compare(a, b) * (isDescending ? -1 : 1),
  );
  return keyed.map(([, row]) => row);
}

// A column with no value is left out, and so is a table with no row. `by` is a column's head.
function table(
  name,
  rows,
  columns,
  { by, isDescending = false, size = PAGE_ROWS, printsAll = false } = {},
) {
  if (!rows.length) return null;
  const tells = ({ value, mustVary }) =>
    rows.some((row) => (mustVary ? value(row) !== value(rows[0]) : value(row) != null));
  columns = columns.flat().filter((column) => column && tells(column));
  const key = `${route().path}\n${name}`;
  if (!tableStates.has(key)) tableStates.set(key, { by, isDescending });
  const state = tableStates.get(key);
  if (state.nRows !== rows.length) Object.assign(state, { nRows: rows.length, page: 0 });
  let inOrder;

  const heads = columns.map((column) =>
    h(
      "th",
      { scope: "col", class: column.kind },
      h("button", { click: () => sortOn(column) }, column.head),
    ),
  );
  const [body, shown] = [h("tbody"), h("span", { "aria-live": "polite" })];
  const nPages = Math.ceil(rows.length / size);
  const turn = (label, step) => h("button", label, { click: () => show(state.page + step) });
  const [back, forward] = [turn("Previous", -1), turn("Next", 1)];

  function cell(row, column, n) {
    const value = column.value(row);
    const contents = value == null ? null : column.cell ? column.cell(row) : value;
    return h(n ? "td" : "th", { scope: n ? null : "row", class: column.kind }, contents);
  }

  function show(page, length = size) {
    state.page = clamp(page, 0, nPages - 1);
    const first = length === size ? state.page * size : 0;
    const own = inOrder.slice(first, first + length);
    body.replaceChildren(
      ...own.map((row) =>
        h(
          "tr",
          columns.map((column, n) => cell(row, column, n)),
        ),
      ),
    );
    shown.textContent = `${number(first + 1)}–${number(first + own.length)} of ${number(rows.length)}`;
    // A disabled button would lose the keyboard's place.
    back.setAttribute("aria-disabled", state.page === 0);
    forward.setAttribute("aria-disabled", state.page === nPages - 1);
  }

  function arrange(page) {
    const chosen = columns.find((column) => column.head === state.by);
    inOrder = chosen ? ordered(rows, chosen, state.isDescending) : rows;
    heads.forEach((head, n) => {
      if (columns[n] === chosen)
        head.setAttribute("aria-sort", state.isDescending ? "descending" : "ascending");
      else head.removeAttribute("aria-sort");
    });
    show(page);
  }

  function sortOn(column) {
    state.isDescending = state.by === column.head ? !state.isDescending : column.kind === "number";
    state.by = column.head;
    arrange(0);
  }

  arrange(state.page);
  const grid = h("table", h("thead", h("tr", heads)), body);
  const frame = h("div.scroll", { role: "region", "aria-label": name }, grid);
  // Only a table that is too wide scrolls in a frame of its own.
  function fit() {
    const isWide = frame.scrollWidth > frame.clientWidth;
    frame.classList.toggle("wide", isWide);
    frame.tabIndex = isWide ? 0 : -1;
  }
  return h(
    "div.table",
    {
      draw: fit,
      click: fit,
      printing: ({ detail }) =>
        printsAll && rows.length <= MOST_PRINTED && show(state.page, detail ? rows.length : size),
    },
    frame,
    nPages > 1 && h("div.pager", shown, back, forward),
  );
}

for (const [event, detail] of [
  ["beforeprint", true],
  ["afterprint", false],
]) {
  addEventListener(event, () => {
    for (const node of document.querySelectorAll(".table"))
      node.dispatchEvent(new CustomEvent("printing", { detail }));
  });
}
