// Showing a table, and one record.

const PAGE_ROWS = 100;

/** In a table's cell, no more elements or characters than these. A record's own page has all. */
const BRIEF = { parts: 12, characters: 300 };
const WHOLE = { parts: Infinity, characters: Infinity };

function partsView(parts, most, separator, view) {
  const rest = parts.length - most.parts;
  return [joined(parts.slice(0, most.parts).map(view), separator), rest > 0 && quiet(` and ${rest} more`)];
}

function valueView(type, value, most, isInner = false) {
  if (value === null) return quiet("–");
  type = bare(type);
  if (type.ref) {
    const row = rowOfRef(type, value);
    return row === undefined ? String(value) : recordLink(tableNamed.get(type.ref), row, String(value));
  }
  if (typeof value !== "object" || type === "json") {
    const text = type === "json" ? JSON.stringify(value) : String(value);
    return text.length > most.characters ? `${text.slice(0, most.characters)}…` : text;
  }
  const element = elementOf(type) ?? "string";
  const fields = fieldsOf(type, value);
  const typeOf = (name) => fields.find((field) => field.name === name)?.type ?? element;
  const isList = Array.isArray(value);
  const separator = !isInner && isList && typeof value[0] === "object" ? "\n" : ", ";
  const parts = isList
    ? partsView(value, most, separator, (part) => valueView(element, part, most, isInner || separator !== "\n"))
    : partsView(Object.entries(value), most, separator, ([name, part]) => [
        quiet(name, ": "),
        valueView(typeOf(name), part, most, true),
      ]);
  return isInner ? [quiet("("), parts, quiet(")")] : parts;
}

function cellView(table, row, column, most) {
  const field = table.fields[column];
  const here = faultsAt(table, row, column);
  const isLost = here.some((f) => f.field === field.name && ["value", "ambiguous", "missing"].includes(f.code));
  const classes = [gravest(here), most === BRIEF && isNumeric(field.type) && "number"];
  return html(
    "td",
    { class: classes.filter(Boolean).join(" ") },
    html("div", { class: "value" }, valueView(field.type, isLost ? null : table.rows()[row][column], most)),
    here.map((fault) => html("div", { class: `remark ${fault.severity}` }, fault.message, " ", quiet(placeOf(fault)))),
  );
}

/** Every row's number, by the values of one column. Absent values come last. */
function sortedRows(table, column, direction) {
  const type = bare(table.fields[column].type);
  const members = typeNamed.get(type)?.kind === "enum" && typeNamed.get(type).members;
  const ranks = members && new Map(members.map((member) => [member.name, Number(member.value)]));
  const rank = (value) => {
    if (value === null || typeof value === "number") return value;
    if (ranks) return ranks.get(value) ?? 0;
    return isNumeric(type) ? BigInt(value) : textOf(value).toLowerCase();
  };
  const keys = table.rows().map((row) => rank(row[column]));
  const order = (a, b) => (a === null || b === null ? (a === null) - (b === null) : direction * ((a > b) - (a < b)));
  return [...keys.keys()].sort((a, b) => order(keys[a], keys[b]));
}

function tableView(table) {
  const state = (table.state ??= { search: "", order: [...Array(table.count).keys()], start: 0 });
  const faulty = new Set(table.faults.filter((fault) => fault.row >= 0).map((fault) => fault.row));
  const [head, body, range] = [html("tr", {}), html("tbody", {}), quiet()];
  const turn = (rows) => () => show({ start: state.start + rows });
  const previous = html("button", { click: turn(-PAGE_ROWS) }, "Previous");
  const next = html("button", { click: turn(PAGE_ROWS) }, "Next");

  function sortBy(column) {
    const direction = state.column === column ? -state.direction : 1;
    show({ column, direction, order: sortedRows(table, column, direction) });
  }

  head.append(
    html("th", { class: "number" }, "#"),
    ...table.fields.map((field, column) =>
      html("th", { class: isNumeric(field.type) && "number", title: field.doc },
        html("button", { click: () => sortBy(column) }, field.name))),
  );

  function show(changes) {
    Object.assign(state, { start: 0 }, changes);
    const words = state.search.toLowerCase().split(/\s+/).filter(Boolean);
    const texts = words.length ? table.texts() : [];
    const rows = state.order.filter(
      (row) => (!state.onlyFaulty || faulty.has(row)) && words.every((word) => texts[row].includes(word)));
    const page = rows.slice(state.start, state.start + PAGE_ROWS);
    [...head.children].forEach((cell, i) => {
      cell.ariaSort = i - 1 !== state.column ? null : state.direction > 0 ? "ascending" : "descending";
    });
    body.replaceChildren(...page.map((row) =>
      html("tr", {}, html("td", { class: "number" }, recordLink(table, row, row + 1)),
        table.fields.map((_, column) => cellView(table, row, column, BRIEF)))));
    range.textContent = page.length
      ? `${state.start + 1} to ${state.start + page.length} of ${counted(rows.length, "record")}`
      : "No records";
    previous.disabled = !state.start;
    next.disabled = state.start + PAGE_ROWS >= rows.length;
    body.closest(".scroll")?.scrollTo({ top: 0 });
  }

  show({ start: state.start });
  return [
    html("h1", {}, table.name),
    table.doc && html("p", { class: "quiet" }, table.doc),
    cautionView(),
    table.faults.filter((fault) => fault.row < 0).map(faultView),
    html("div", { class: "tools" },
      html("input", { type: "search", placeholder: "Search", "aria-label": "Search", value: state.search,
        input: (event) => show({ search: event.target.value }) }),
      faulty.size > 0 && html("label", {},
        html("input", { type: "checkbox", checked: state.onlyFaulty,
          change: (event) => show({ onlyFaulty: event.target.checked }) }), " Only faults"),
      table.count > PAGE_ROWS && [previous, next],
      range),
    html("div", { class: "scroll" }, html("table", {}, html("thead", {}, head), body)),
    histogramsView(table),
  ];
}

function referrersView({ table, field, rows }) {
  const list = html("span", {});
  const more = html("a", { href: "", click: (event) => (event.preventDefault(), extend()) }, " …more");
  function extend() {
    const shown = list.childElementCount;
    fill(list, {}, rows.slice(shown, shown + 5 * PAGE_ROWS).map((row, i) => [shown + i ? ", " : "", recordLink(table, row)]));
    more.hidden = list.childElementCount === rows.length;
  }
  extend();
  return html("p", { class: "referrers" }, quiet(`${table.name}.${field.name} (${rows.length}): `), list, more);
}

function recordView(table, row) {
  const users = referrers(table, row);
  return [
    html("h1", {}, recordLink(table, undefined, table.name), ` ${labelOf(table, row)}`),
    cautionView(),
    html("table", { class: "record" }, table.fields.map((field, column) =>
      html("tr", {}, html("th", { title: field.doc }, field.name), cellView(table, row, column, WHOLE)))),
    html("h2", {}, "Referred to by"),
    users.length ? users.map(referrersView) : html("p", { class: "quiet" }, "Nothing refers to this record."),
  ];
}
