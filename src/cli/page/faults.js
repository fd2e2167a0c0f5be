// Showing faults.

const gravest = (some) => (some.some((fault) => fault.severity === "error") ? "error" : some[0]?.severity);

function columnLetters(column) {
  return column ? columnLetters(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26)) : "";
}

function placeOf({ file, sheet, line, column }) {
  if (sheet !== null) return `${file}:${sheet}${line ? `!${columnLetters(column)}${line}` : ""}`;
  return [file, line, column].filter(Boolean).join(":");
}

function faultView(fault) {
  const table = tableNamed.get(fault.table);
  const subject = `${fault.table}${fault.key === null ? "" : `[${fault.key}]`}${fault.field ? `.${fault.field}` : ""}`;
  return html(
    "div",
    { class: `fault ${fault.severity}` },
    html("b", {}, fault.severity, " "),
    table && [recordLink(table, fault.row < 0 ? undefined : fault.row, subject), " "],
    quiet(placeOf(fault)),
    html("div", {}, fault.message),
    fault.text && html("pre", {}, fault.text),
  );
}

/** The faults of one cell. One that names no field goes in the record's first. */
function faultsAt(table, row, column) {
  return table.faults.filter((fault) => {
    const name = fault.field?.match(/^[^.[]*/)[0];
    return fault.row === row && column === Math.max(0, table.fields.findIndex((field) => field.name === name));
  });
}

/** Says that what is shown may not be all, or not be right. */
function cautionView() {
  const { errors, warnings } = summary.report;
  const unlisted = errors + warnings - faults.length;
  return (
    unlisted > 0 &&
    html("p", { class: "fault warning" }, `${counted(unlisted, "more fault")} not listed or marked. `,
      "A value that could not be read is shown as its default or zero.")
  );
}
