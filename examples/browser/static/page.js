// Short ways to find and make elements.

export const $ = (id) => document.getElementById(id);

export const add = (parent, tag, fields) =>
  parent.appendChild(Object.assign(document.createElement(tag), fields));

/** Set an element's text if it differs, so that a screen reader does not say it twice. */
export function write(id, text) {
  const unbroken = text.replace(/(\d,) (\d)/g, "$1\u00a0$2"); // A cell's name stays on one line.
  if ($(id).textContent !== unbroken) $(id).textContent = unbroken;
}
