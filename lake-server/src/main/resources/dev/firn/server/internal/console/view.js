// Builds elements. Text becomes text nodes and is never parsed, as names and errors come from users.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') {
      node.addEventListener(name, value);
    } else if (value !== false && value != null) {
      node.setAttribute(name, value === true ? '' : value);
    }
  }
  node.append(...children.flat().filter(child => child != null && child !== false));
  return node;
}

export const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/** A column is a heading, a function from a row to its cell, and maybe a class. */
export function grid(columns, rows, whenEmpty) {
  if (rows.length === 0) {
    return html('p', {class: 'faint'}, whenEmpty);
  }
  return html('table', {},
    html('thead', {}, html('tr', {}, columns.map(([heading, , kind]) => html('th', {class: kind}, heading)))),
    html('tbody', {}, rows.map(row =>
      html('tr', {}, columns.map(([, cell, kind]) => html('td', {class: kind}, cell(row)))))));
}

export const link = name => '#' + encodeURIComponent(name);

export const clip = (text, length) => text.length > length ? text.slice(0, length - 1) + '…' : text;

export const count = number => number?.toLocaleString('en-US');

export const time = instant => instant && new Date(instant).toLocaleString('sv-SE');

function scaled(amount, units) {
  const [unit, size] = units.findLast(([, each]) => amount >= each) ?? units[0];
  return `${Number((amount / size).toFixed(amount < 10 * size ? 1 : 0))} ${unit}`;
}

export const bytes = amount =>
  amount == null ? null : scaled(amount, ['B', 'KiB', 'MiB', 'GiB', 'TiB'].map((unit, i) => [unit, 1024 ** i]));

export const span = seconds =>
  seconds == null ? null : scaled(seconds, [['s', 1], ['min', 60], ['h', 3600], ['d', 86400]]);
