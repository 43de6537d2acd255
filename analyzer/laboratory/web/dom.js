/** Describing elements, and bringing the page into line with a description. Text is only ever set as text. */

/** @typedef {{ tag: string, props: Record<string, any>, children: Child[] }} Tag */
/** @typedef {Tag | string} Child */
/** @typedef {Child | false | null | undefined} Maybe */

/** These are set on the element itself, since the user changes them too. */
const LIVE = new Set(["value", "checked"]);
/** @type {WeakMap<Node, Tag>} */
const drawn = new WeakMap();

/**
 * @param {string} tag With its classes, as in `p.small`.
 * @param {Record<string, any>} props Attributes, `on…` handlers, a `key` by which to know the element again, and
 *   `whenMade`, which is given the element once it is new in the page.
 * @param {(Maybe | Maybe[])[]} children
 * @returns {Tag}
 */
export function h(tag, props = {}, ...children) {
  const [name = "div", ...classes] = tag.split(".");
  const all = [...classes, props.class].filter(Boolean).join(" ");
  const kept = /** @type {Child[]} */ (children.flat().filter(Boolean));
  return { tag: name, props: { key: tag, ...props, class: all || null }, children: kept };
}

/**
 * @param {HTMLElement} element
 * @param {string} name
 * @param {any} value
 */
function setProp(element, name, value) {
  if (name.startsWith("on")) Reflect.set(element, name, value ?? null);
  // The page's security policy forbids the attribute, but not the property.
  else if (name === "style") element.style.cssText = value ?? "";
  else if (name.startsWith("aria-") && typeof value === "boolean") element.setAttribute(name, String(value));
  else if (value === false || value === null || value === undefined) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? "" : value);
}

/**
 * @param {HTMLElement} element
 * @param {Tag} wanted
 */
function update(element, wanted) {
  const before = drawn.get(element)?.props ?? {};
  for (const name of Object.keys({ ...before, ...wanted.props })) {
    const changed = before[name] !== wanted.props[name];
    if (changed && name !== "key" && name !== "whenMade" && !LIVE.has(name)) setProp(element, name, wanted.props[name]);
  }
  patch(element, wanted.children);
  for (const name of LIVE) {
    const value = wanted.props[name];
    const unset = element instanceof HTMLOptionElement && !element.hasAttribute(name);
    if (value !== undefined && (unset || Reflect.get(element, name) !== value)) Reflect.set(element, name, value);
  }
  if (!drawn.has(element) && wanted.props.whenMade) queueMicrotask(() => wanted.props.whenMade(element));
  drawn.set(element, wanted);
}

/**
 * @param {Node} node
 * @param {Child} child
 */
function standsFor(node, child) {
  const was = drawn.get(node);
  if (typeof child === "string") return !was;
  return was?.tag === child.tag && was.props.key === child.props.key;
}

/**
 * Elements that stay are not moved, so they keep the focus and what is being typed.
 * @param {HTMLElement} parent
 * @param {Child[]} children
 */
export function patch(parent, children) {
  const unused = [...parent.childNodes];
  const pairs = children.map((child) => {
    const place = unused.findIndex((node) => standsFor(node, child));
    const [old] = place < 0 ? [] : unused.splice(place, 1);
    return { child, node: old ?? (typeof child === "string" ? new Text() : document.createElement(child.tag)) };
  });
  for (const node of unused) node.remove();
  let next = parent.firstChild;
  for (const { child, node } of pairs) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
    if (typeof child !== "string") update(/** @type {HTMLElement} */ (node), child);
    else if (node.textContent !== child) node.textContent = child;
  }
}

/** @param {Event} event */
export function valueIn(event) {
  return /** @type {HTMLInputElement} */ (event.target).value;
}

/**
 * @param {string} key
 * @returns {string} An id for a control. Names may hold spaces, which an id may not.
 */
export function idOf(key) {
  return `field-${key.replace(/\s/g, "_")}`;
}

/**
 * For a button that goes when it is pressed. The second press of a double click would meet the next one in its place.
 * @param {() => void} action
 */
export function once(action) {
  return (/** @type {MouseEvent} */ event) => event.detail > 1 || action();
}

/**
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {Record<string, any>} props
 */
export function button(label, onclick, props = {}) {
  return h("button", { type: "button", onclick, ...props }, label);
}
