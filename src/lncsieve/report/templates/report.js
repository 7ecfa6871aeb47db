const PAGE_ROWS = 15;
const byId = (id) => document.getElementById(id);

for (const figure of document.querySelectorAll("figure")) {
  const svg = new XMLSerializer().serializeToString(figure.querySelector("svg"));
  figure.querySelector("a").href = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
}

async function unpack(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return Object.entries(await new Response(stream).json()).map(([name, values]) => ({
    name,
    values,
    isNumeric: typeof values.find((value) => value !== null) === "number",
    isWhole: values.every((value) => value === null || Number.isInteger(value)) && !/probability|score/.test(name),
  }));
}

class Listing {
  constructor(section, columns) {
    this.columns = columns;
    this.body = section.querySelector("tbody");
    this.facet = columns.find((column) => column.name === section.dataset.facet);
    this.order = [...columns[0].values.keys()];
    section.querySelector("thead tr").append(...columns.map((column) => this.heading(column)));
    const choices = [...new Set(this.facet.values)].map((value) => new Option(value));
    byId("facet").append(new Option(`Any ${this.facet.name}`, ""), ...choices);
    byId("search").oninput = byId("facet").onchange = () => this.filter();
    byId("previous").onclick = () => this.show(this.first - PAGE_ROWS);
    byId("next").onclick = () => this.show(this.first + PAGE_ROWS);
    this.filter();
  }

  heading(column) {
    const cell = document.createElement("th");
    const button = cell.appendChild(document.createElement("button"));
    cell.classList.toggle("number", column.isNumeric);
    button.textContent = column.name;
    button.onclick = () => {
      const descending = cell.ariaSort === "ascending";
      for (const other of cell.parentNode.children) other.ariaSort = null;
      cell.ariaSort = descending ? "descending" : "ascending";
      this.sort(column.values, descending ? -1 : 1);
    };
    return cell;
  }

  sort(values, sign) {
    this.order.sort((first, second) => {
      const [a, b] = [values[first], values[second]];
      // Empty cells come last either way.
      return (a === null) - (b === null) || sign * ((a > b) - (a < b));
    });
    this.filter();
  }

  filter() {
    const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
    const choice = byId("facet").value;
    if (words.length) {
      this.texts ??= this.facet.values.map((_, row) =>
        this.columns.map((column) => column.values[row]).join(" ").toLowerCase(),
      );
    }
    this.rows = this.order.filter(
      (row) =>
        (!choice || this.facet.values[row] === choice) &&
        words.every((word) => this.texts[row].includes(word)),
    );
    this.show(0);
  }

  show(first) {
    const rows = this.rows.slice(first, first + PAGE_ROWS);
    this.first = first;
    this.body.replaceChildren();
    for (const row of rows) {
      const line = this.body.insertRow();
      for (const column of this.columns) {
        const cell = line.insertCell();
        cell.classList.toggle("number", column.isNumeric);
        cell.textContent = cell.title = cellText(column, column.values[row]);
      }
    }
    const [from, to, total] = [first + 1, first + rows.length, this.rows.length].map(withCommas);
    byId("position").textContent = rows.length ? `${from} to ${to} of ${total}` : "Nothing matches.";
    byId("previous").disabled = first === 0;
    byId("next").disabled = first + PAGE_ROWS >= this.rows.length;
  }
}

function withCommas(number) {
  return number.toLocaleString("en");
}

function cellText(column, value) {
  if (value === null || !column.isNumeric) return value ?? "";
  return column.isWhole ? withCommas(value) : value.toFixed(4);
}

if (byId("listing")) new Listing(byId("listing"), await unpack(byId("rows").textContent));
