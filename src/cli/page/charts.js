// Histograms, and the picture of how tables refer to each other.

const MOST_BARS = 24;

/** The numbers at any depth of a type. `each(row, visit)` visits a row's values of that type. */
function numbersIn(type, name, each, around) {
  type = bare(type);
  const inner = (parts) => (row, visit) => each(row, (value) => parts(value).forEach((part) => part !== null && visit(part)));
  if (isNumeric(type)) return [{ name, each, isWhole: type[0] !== "f" }];
  if (elementOf(type)) return numbersIn(elementOf(type), name, inner(Object.values), around);
  if (typeNamed.get(type)?.kind === "union" || around.includes(type)) return [];
  return fieldsOf(type).flatMap((field) =>
    numbersIn(field.type, `${name}.${field.name}`, inner((value) => [value[field.name]]), [...around, type]));
}

function histogramView(table, { name, each, isWhole }) {
  const lost = new Set(table.faults.filter((f) => f.field === name && f.code !== "check").map((f) => f.row));
  const values = [];
  let [low, high] = [Infinity, -Infinity];
  function take(value) {
    values.push(Number(value));
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  table.rows().forEach((row, number) => lost.has(number) || each(row, take));
  if (!values.length) return null;
  const step = isWhole ? Math.ceil((high - low + 1) / MOST_BARS) : high / MOST_BARS - low / MOST_BARS || 1;
  const counts = Array(Math.min(MOST_BARS, Math.floor(high / step - low / step + 1e-9) + 1)).fill(0);
  for (const value of values) counts[Math.min(counts.length - 1, Math.floor((value - low) / step))]++;
  const tallest = Math.max(...counts);
  const edge = (bar, less = 0) => (isWhole ? low + bar * step - less : Number((low + bar * step).toPrecision(4)));
  const bars = counts.map((count, bar) => {
    const height = count ? Math.max(3, (100 * count) / tallest) : 0;
    const span = [...new Set([edge(bar), Math.min(high, edge(bar + 1, 1))])].join(" to ");
    return svg("rect", { x: bar + 0.06, width: 0.88, y: 100 - height, height },
      svg("title", {}, `${span}: ${counted(count, "value")}`));
  });
  return html("figure", {},
    html("figcaption", {}, name),
    svg("svg", { viewBox: `0 0 ${counts.length} 100`, preserveAspectRatio: "none", role: "img",
      "aria-label": `The spread of ${name}` }, bars),
    html("div", { class: "ends quiet" }, html("span", {}, low), html("span", {}, high)));
}

function histogramsView(table) {
  const fields = (table.singleton ? [] : table.fields).flatMap((field, column) =>
    numbersIn(field.type, field.name, (row, visit) => row[column] !== null && visit(row[column]), []));
  const charts = fields.map((field) => histogramView(table, field)).filter(Boolean);
  return charts.length > 0 && [html("h2", {}, "Numbers"), html("div", { class: "charts" }, charts)];
}

const BOX = { width: 150, height: 32, across: 220, down: 48, margin: 18 };

/** Puts each table to the left of those that it refers to, as far as cycles allow. */
function layOut(links) {
  const depths = new Map();
  function depthOf(table) {
    if (!depths.has(table)) {
      depths.set(table, -1);
      depths.set(table, Math.max(-1, ...[...links.get(table).keys()].map(depthOf)) + 1);
    }
    return depths.get(table);
  }
  const columns = new Map();
  for (const table of tables) append(columns, depthOf(table), table);
  const places = new Map();
  const height = Math.max(...[...columns.values()].map((column) => column.length));
  for (let depth = 0; depth < columns.size; depth++) {
    const column = columns.get(depth);
    const pull = (table) => {
      const levels = [...links.get(table).keys()].flatMap((target) => places.get(target)?.y ?? []);
      return levels.reduce((sum, y) => sum + y, 0) / (levels.length || 1);
    };
    column.sort((a, b) => pull(a) - pull(b));
    // Every other column is shifted, so that a link which passes it runs between its boxes.
    column.forEach((table, i) => places.set(table, {
      x: BOX.margin + (columns.size - 1 - depth) * BOX.across,
      y: BOX.margin + (i + Math.floor((height - column.length) / 2) + (depth % 2) / 2) * BOX.down,
    }));
  }
  return { places, width: (columns.size - 1) * BOX.across + BOX.width + 2 * BOX.margin, height: (height + 0.5) * BOX.down + BOX.margin };
}

function linkPath(from, to) {
  if (from === to) return `M${from.x + BOX.width - 34} ${from.y} c0 -18 22 -18 22 0`;
  const isForward = to.x > from.x;
  const [x1, x2] = isForward ? [from.x + BOX.width, to.x] : [from.x, to.x + BOX.width];
  const [y1, y2] = [from.y, to.y].map((y) => y + BOX.height / 2 + (isForward ? 0 : 8));
  const bend = isForward ? 45 : -45;
  return `M${x1} ${y1} C${x1 + bend} ${y1} ${x2 - bend} ${y2} ${x2} ${y2}`;
}

function graphView() {
  const links = new Map(tables.map((table) => [table, new Map()]));
  for (const table of tables)
    for (const field of table.fields) for (const target of field.targets) append(links.get(table), target, field.name);
  const { places, width, height } = layOut(links);
  const arrows = tables.map((table) => [...links.get(table)].map(([target, names]) =>
    svg("path", { d: linkPath(places.get(table), places.get(target)), "marker-end": "url(#arrow)" },
      svg("title", {}, `${table.name} refers to ${target.name} by ${names.join(", ")}`))));
  const boxes = tables.map((table) => {
    const { x, y } = places.get(table);
    return svg("a", { href: addressOf(table), class: gravest(table.faults) },
      svg("title", {}, `${table.name}: ${counted(table.count, "record")}`),
      svg("rect", { x, y, width: BOX.width, height: BOX.height, rx: 6 }),
      svg("text", { x: x + BOX.width / 2, y: y + BOX.height / 2 },
        table.name.length > 17 ? `${table.name.slice(0, 16)}…` : table.name));
  });
  const arrow = svg("marker", { id: "arrow", viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 6, markerHeight: 6, orient: "auto" },
    svg("path", { d: "M0 0L8 4L0 8z" }));
  return html("div", { class: "graph" }, svg("svg", { width, height }, arrow, arrows, boxes));
}
