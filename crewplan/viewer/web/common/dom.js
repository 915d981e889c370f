// Builds elements. A string is always text, never markup.

function fill(element, attributes, children) {
  set(element, attributes);
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** A function becomes a listener; false, null and undefined remove the attribute. */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === false || value == null) element.removeAttribute(name);
    else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
  }
}

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, label);

/** `options` are [value, words] pairs. */
export function choice(label, options, onchange, chosen) {
  const items = options.map(([value, words]) => html("option", { value, selected: value === chosen }, words));
  const select = html("select", { "aria-label": label, onchange: () => onchange(select.value) }, items);
  return select;
}

export const card = (name, title, tools, ...children) =>
  html(
    "section",
    { class: `card ${name}`, "aria-label": title },
    html("div", { class: "card-head" }, html("h2", {}, title), tools),
    children,
  );
