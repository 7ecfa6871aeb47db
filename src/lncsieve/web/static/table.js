// The server sorts, filters and pages; the browser holds one page.

import { byId, element, request, showError, thousands } from "./common.js";
import { toggleDetail } from "./detail.js";

const PAGE_ROWS = 50;
const TYPING_PAUSE_MS = 150;
const HEADINGS = {
  number: "#",
  id: "Transcript",
  label: "Call",
  coding_probability: "P(coding)",
  length: "Length (nt)",
  strand: "Strand",
  orf_start: "ORF start",
  orf_end: "ORF end",
  orf_type: "ORF type",
  peptide_length: "Peptide (aa)",
  note: "Note",
};
const ORF_TYPES = { open_5prime: "open 5′", open_3prime: "open 3′", open_both: "open both ends" };
const NUMERIC = ["length", "orf_start", "orf_end", "peptide_length"];

const table = byId("table");
const view = { search: "", label: "", sort: "number", descending: false, offset: 0 };
let api, columns;
let latest = 0;

export async function showTable(jobApi) {
  api = jobApi;
  for (const tile of byId("tiles").children) tile.onclick = () => change({ label: tile.value });
  byId("previous").onclick = () => turnPage(-1);
  byId("next").onclick = () => turnPage(1);
  let typing;
  byId("search").oninput = ({ target }) => {
    clearTimeout(typing);
    typing = setTimeout(change, TYPING_PAUSE_MS, { search: target.value.trim() });
  };
  await change({});
  table.querySelector(".record")?.click();
}

async function change(changes) {
  Object.assign(view, { offset: 0 }, changes);
  const query = Object.entries({ ...view, limit: PAGE_ROWS }).filter(([, value]) => value);
  const ticket = ++latest;
  try {
    const page = await request(`${api}/transcripts?${new URLSearchParams(query)}`);
    if (ticket === latest) draw(page);
    showError("");
  } catch (error) {
    showError(error.message);
  }
}

async function turnPage(step) {
  await change({ offset: Math.max(view.offset + step * PAGE_ROWS, 0) });
  byId("results").scrollIntoView();
}

function draw({ total, rows }) {
  if (!columns) drawHeadings(rows[0]);
  for (const heading of table.tHead.rows[0].cells) {
    const direction = view.descending ? "descending" : "ascending";
    heading.ariaSort = columns[heading.cellIndex] === view.sort ? direction : null;
  }
  for (const tile of byId("tiles").children) tile.ariaPressed = tile.value === view.label;
  table.tBodies[0].replaceChildren(...rows.map(drawRow));
  const last = view.offset + rows.length;
  byId("range").textContent = total
    ? `${thousands(view.offset + 1)}–${thousands(last)} of ${thousands(total)}`
    : "No transcript matches.";
  byId("previous").disabled = !view.offset;
  byId("next").disabled = last >= total;
}

function drawHeadings(row) {
  // Of several models, each gets one cell, which holds its probability in its label's colour.
  const models = Object.keys(row).filter((name) => !(name in HEADINGS) && name.endsWith("_probability"));
  columns = Object.keys(HEADINGS);
  if (models.length) columns.splice(columns.indexOf("coding_probability"), 1, ...models);
  for (const column of columns) {
    const onclick = () => change({ sort: column, descending: view.sort === column && !view.descending });
    const text = HEADINGS[column] ?? column.replace(/_probability$/, "");
    const button = element("button", { onclick }, text);
    table.tHead.rows[0].append(element("th", { className: cellClass(column), scope: "col" }, button));
  }
}

function drawRow(row) {
  const cells = columns.map((column) =>
    element("td", { className: cellClass(column) }, ...cellContent(row, column)),
  );
  const line = element("tr", { className: "record" }, ...cells);
  line.onclick = () => toggleDetail(line, `${api}/transcripts/${row.number}`);
  return line;
}

function cellClass(column) {
  if (column === "number") return "place hint";
  return NUMERIC.includes(column) ? "numeric" : "";
}

function cellContent(row, column) {
  const value = row[column];
  const badge = (label, text) => element("span", { className: `label ${label}`, title: label }, text);
  if (value === null) return [];
  if (column === "id") return [element("button", { className: "id", title: value, ariaExpanded: false }, value)];
  if (column === "label") return [badge(value, value)];
  if (column === "orf_type") return [ORF_TYPES[value] ?? value];
  if (column === "coding_probability") {
    const meter = element("span", { className: "meter" });
    meter.style.setProperty("--share", `${100 * value}%`);
    return [value.toFixed(4), meter];
  }
  if (!(column in HEADINGS)) return [badge(row[column.replace(/probability$/, "label")], value.toFixed(4))];
  return [typeof value === "number" ? thousands(value) : value];
}
