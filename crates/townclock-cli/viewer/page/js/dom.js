// Building the page. Text only ever goes in as text.

/** @typedef {Node | string | number | null | undefined | false} Leaf */
/** @typedef {Leaf | (Leaf | Leaf[])[]} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} [attributes] A function listens for that event, and `style` is an object.
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, /** @type {EventListener} */ (value));
    else if (name === "style") Object.assign(element.style, value);
    else if (name.startsWith("aria-") && value !== undefined) element.setAttribute(name, String(value));
    else if (value !== false && value !== null && value !== undefined)
      element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...nodes(children));
  return element;
}

/** @param {Child[]} children */
function nodes(children) {
  return children
    .flat(2)
    .flatMap((child) => (child instanceof Node ? [child] : child || child === 0 ? [new Text(String(child))] : []));
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Element | false)} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...nodes(children));
  return element;
}

/** @param {string} name */
export const icon = (name) => svg("svg", {}, svg("use", { href: `#i-${name}` }));

/**
 * @param {string} name
 * @param {string} label
 * @param {() => void} click
 */
export const iconButton = (name, label, click) =>
  h(
    "button",
    { type: "button", class: "quiet icon", "aria-label": label, title: label, "data-key": label, click },
    icon(name),
  );

/** @param {string | null} source */
export const glyph = (source) => h("i", { class: "glyph", "data-source": source ?? "gap", title: source ?? "gap" });

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no #${id}`);
  return element;
}

/** @param {string} id */
export const byId = (id) => find(id, HTMLElement);

/**
 * Replaces an element's children. The focus goes on to whichever new one has the same `data-key`.
 * @param {HTMLElement} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement !== element;
  const key = document.activeElement?.getAttribute("data-key");
  // Leaving a changed field fires its `change`, which must not happen half-way through the replacement.
  if (focused && document.activeElement instanceof HTMLElement) document.activeElement.blur();
  element.replaceChildren(...nodes(children));
  if (!focused) return;
  const heir = (key && element.querySelector(`[data-key="${CSS.escape(key)}"]`)) || element.closest("[tabindex]");
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

/**
 * Sets text only if it differs, since even the same text costs a layout.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Sets an attribute only if it differs.
 * @param {Element} element
 * @param {string} name
 * @param {string | boolean} value
 */
export function mark(element, name, value) {
  if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
}

/** Makes a test of whether any of its arguments differs from the last time. */
export function changeTest() {
  /** @type {unknown[] | undefined} */
  let last;
  return (/** @type {unknown[]} */ ...values) => {
    const differs = !last || values.some((value, index) => !Object.is(value, last?.[index]));
    last = values;
    return differs;
  };
}

/**
 * Makes a function that keeps its result until its arguments change.
 * @template {unknown[]} Arguments
 * @template Result
 * @param {(...values: Arguments) => Result} work
 * @returns {(...values: Arguments) => Result}
 */
export function memo(work) {
  const changed = changeTest();
  /** @type {Result} */
  let result;
  return (...values) => (changed(...values) ? (result = work(...values)) : result);
}

/**
 * Makes an element that is rebuilt only when what it shows has changed.
 * @param {string} [className]
 */
export function part(className = "stack") {
  const [element, changed] = [h("div", { class: className }), changeTest()];
  /**
   * @param {unknown[]} shown
   * @param {() => Child} build
   */
  const show = (shown, build) => {
    if (changed(...shown)) fill(element, build());
  };
  return { element, show };
}

/**
 * The library's messages put names between backticks.
 * @param {string} text
 */
export const prose = (text) =>
  text.split(/`([^`]*)`/).map((piece, index) => (index % 2 ? h("code", {}, piece) : piece));

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
