// The schema, the records and the faults. A table's records are parsed when they are first needed.

function embedded(id) {
  const text = document.getElementById(id).textContent;
  // An integer that a double would round is kept as its digits.
  const tokens = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
  const exact = (token) => (/^-?\d{16,}$/.test(token) ? `"${token}"` : token);
  return JSON.parse(/[[,:]-?\d{16}/.test(text) ? text.replace(tokens, exact) : text);
}

function once(make) {
  let made;
  return () => (made ??= make());
}

function append(map, key, value) {
  if (map.has(key)) map.get(key).push(value);
  else map.set(key, [value]);
}

const summary = embedded("summary-0");
const tables = summary.schema.tables ?? [];
const tableNamed = new Map(tables.map((table) => [table.name, table]));
const typeNamed = new Map([...(summary.schema.types ?? []), ...tables].map((t) => [t.name, t]));

const bare = (type) => type.optional ?? type;
const elementOf = (type) => type.list ?? type.array ?? type.map;
const isNumeric = (type) => typeof bare(type) === "string" && /^[iuf]\d+$/.test(bare(type));

/** The fields of a struct or, given its value, of a union's member. Other types have none. */
function fieldsOf(type, value) {
  const declared = typeNamed.get(type);
  if (declared?.kind !== "union") return declared?.fields ?? [];
  return fieldsOf(declared.members.find((member) => member.name === value[declared.tag]).type);
}

/** The types that lie directly inside a type. */
function partsOf(type) {
  const declared = typeNamed.get(type);
  const inside = type.optional ?? elementOf(type);
  const named = declared?.kind === "union" ? declared.members : (declared?.fields ?? []);
  return inside ? [inside] : named.map((part) => part.type);
}

/** The tables that a value of this type can refer to. */
function targetsOf(type) {
  const seen = new Set([type]);
  for (const each of seen) for (const part of partsOf(each)) seen.add(part);
  return new Set([...seen].filter((each) => each.ref).map((each) => tableNamed.get(each.ref)));
}

function eachRef(type, value, visit) {
  if (value === null) return;
  type = bare(type);
  if (type.ref) visit(type, value);
  else if (elementOf(type)) for (const part of Object.values(value)) eachRef(elementOf(type), part, visit);
  else for (const field of fieldsOf(type, value)) eachRef(field.type, value[field.name], visit);
}

/** A value as plain text, for searching and sorting. */
function textOf(value) {
  if (value === null) return "";
  if (typeof value !== "object") return String(value);
  const parts = Array.isArray(value) ? value : Object.entries(value);
  return parts.map(textOf).join(" ");
}

const keyOf = (table, row) => table.keys.map((column) => textOf(table.rows()[row][column])).join(", ");
const labelOf = (table, row) => (table.keys.length ? keyOf(table, row) : `#${row + 1}`);

function rowsBy(table, valueOf) {
  const rows = new Map();
  for (let row = table.count - 1; row >= 0; row--) rows.set(valueOf(row), row);
  return rows;
}

tables.forEach((table, position) => {
  table.fields ??= [];
  table.count = summary.counts[position];
  table.keys = table.fields.flatMap((field, column) => (field.key ? [column] : []));
  table.rows = once(() => embedded(`rows-${position}`));
  table.texts = once(() => table.rows().map((row) => row.map(textOf).join("\n").toLowerCase()));
  table.byKey = once(() => rowsBy(table, (row) => keyOf(table, row)));
  table.faults = [];
  table.fields.forEach((field, column) => {
    field.targets = targetsOf(field.type);
    field.byValue = once(() => rowsBy(table, (row) => textOf(table.rows()[row][column])));
  });
});

const columnOfRef = (ref) => {
  const table = tableNamed.get(ref.ref);
  return ref.by ? table.fields.findIndex((field) => field.name === ref.by) : table.keys[0];
};

/** The row that a ref leads to, or undefined. */
const rowOfRef = (ref, value) => tableNamed.get(ref.ref).fields[columnOfRef(ref)].byValue().get(String(value));

/** The rows that refer to a record, for each table and field that has any. */
function referrers(target, row) {
  const record = target.rows()[row].map(textOf);
  return tables.flatMap((table) =>
    table.fields.flatMap((field, column) => {
      if (!field.targets.has(target)) return [];
      const rows = new Set();
      table.rows().forEach((values, other) =>
        eachRef(field.type, values[column], (ref, value) => {
          if (ref.ref === target.name && String(value) === record[columnOfRef(ref)]) rows.add(other);
        }),
      );
      return rows.size ? [{ table, field, rows: [...rows] }] : [];
    }),
  );
}

const faults = summary.report.diagnostics.map((fault, i) => ({ ...fault, ...summary.places[i] }));
for (const fault of faults) {
  const table = tableNamed.get(fault.table);
  table?.faults.push(fault);
  // A patch's fault stands in another file than its record; a skipped record is in no row.
  if (fault.message.endsWith("the record is skipped")) fault.row = -1;
  else if (table && fault.row < 0 && fault.key !== null)
    fault.row = table.byKey().get(fault.key) ?? -1;
}
