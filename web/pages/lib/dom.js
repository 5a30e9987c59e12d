// Builds elements. Strings only ever become text nodes, so a title that holds markup stays text.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[] | (Leaf | Leaf[])[]} Child */

/**
 * @param {Child[]} children
 * @returns {(Node | string)[]}
 */
function nodes(children) {
  return children
    .flat(2)
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : String(child)));
}

/**
 * Makes an element, as in `h("a.button.small", { href }, "Pay")`. The attributes may be left out.
 * `onclick` and the like take listeners, `class` more classes, and `style` an object, which goes
 * through the CSSOM because the content security policy forbids the attribute. Of the rest, true is
 * an empty attribute, and false or null none, except that `aria-*` spells booleans out. A form that
 * has `onsubmit` is not sent by the browser.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag | `${Tag}.${string}`} selector the tag, and a dot before each class
 * @param {Child[] | [Record<string, any>, ...Child[]]} parts
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(/** @type {Tag} */ (tag));
  const attributes = parts[0]?.constructor === Object ? parts.shift() : null;
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === null || value === undefined) continue;
    if (name.startsWith("on")) {
      if (name === "onsubmit")
        element.addEventListener("submit", (event) => event.preventDefault());
      element.addEventListener(name.slice(2), value);
    } else if (name === "class") {
      classes.push(value);
    } else if (name === "style") {
      for (const property in value) element.style.setProperty(property, value[property]);
    } else if (typeof value !== "boolean" || name.startsWith("aria-")) {
      element.setAttribute(name, String(value));
    } else if (value) {
      element.setAttribute(name, "");
    }
  }
  if (classes.length > 0) element.className = classes.join(" ");
  element.append(...nodes(/** @type {Child[]} */ (parts)));
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...nodes(children));
  return element;
}

/**
 * Replaces an element's children.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...nodes(children));
}
