// The overview, and moving between views by the address's fragment.

function overview() {
  const { errors, warnings } = summary.report;
  const records = summary.counts.reduce((sum, count) => sum + count, 0);
  return [
    html("h1", {}, summary.schema.namespace),
    html("p", {}, `${counted(records, "record")} in ${counted(tables.length, "table")}. `,
      errors + warnings ? `${counted(errors, "error")} and ${counted(warnings, "warning")}.` : html("b", { class: "good" }, "No faults."),
      errors > 0 && " The game cannot load this data until the errors are mended."),
    tables.length > 0 && [html("h2", {}, "References"), graphView()],
    faults.length > 0 && [html("h2", {}, "Faults"), faults.map(faultView), cautionView()],
  ];
}

function navigationLink(href, name, isCurrent, some, count) {
  return html("a", { href, "aria-current": isCurrent && "page" }, html("span", {}, name),
    some.length > 0 && html("span", { class: `badge ${gravest(some)}` }, some.length), count && quiet(count));
}

function route() {
  const [name, number] = location.hash.slice(1).split("/");
  const table = tables.find((each) => addressOf(each) === `#${name}`);
  const isRecord = /^\d+$/.test(number) && number < table?.count;
  const [nav, main] = ["nav", "main"].map((tag) => document.querySelector(tag));
  nav.replaceChildren(navigationLink("#", "Overview", !table, faults), ...tables.map((each) =>
    navigationLink(addressOf(each), each.name, each === table, each.faults, each.count.toLocaleString("en"))));
  main.replaceChildren();
  fill(main, {}, isRecord ? recordView(table, Number(number)) : table ? tableView(table) : overview());
  document.title = `${table?.name ?? summary.schema.namespace} · rowcast report`;
  scrollTo(0, 0);
}

addEventListener("hashchange", route);
route();
