// Making elements. Data enters the page only as text nodes and attribute values.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const quiet = (...children) => html("span", { class: "quiet" }, children);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const joined = (parts, separator) => parts.map((part, i) => [i ? separator : "", part]);

const addressOf = (table, row) => `#${encodeURIComponent(table.name)}${row === undefined ? "" : `/${row}`}`;
const recordLink = (table, row, text = labelOf(table, row)) => html("a", { href: addressOf(table, row) }, text);
