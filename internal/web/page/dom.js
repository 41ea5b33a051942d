// Describes elements, and brings the document in line with a description. What has not changed
// is not touched, so focus, selection and typed text outlast a live update. Nothing is parsed as markup.

/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Props */
/** @typedef {{ tag: string, props: Props, children: (Part | string)[] }} Part */
/** @typedef {Part | string | number | false | null | undefined | Children} Child */
/** @typedef {Child[]} Children */

// An emoji keeps one style selector and one joiner, which is too little to hide words in.
const emojiOrInvisible = /(\p{Extended_Pictographic}\p{Emoji_Modifier}?\uFE0F?(?:\u200D(?=\p{Extended_Pictographic}))?|[\n\t])|[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

/**
 * Spells out control and invisible characters, so that they cannot reorder or hide words.
 * @param {string} text
 */
const plain = (text) =>
  text.replace(emojiOrInvisible, (found, kept) => kept ?? `<U+${(found.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}>`);

/**
 * @param {Child} child
 * @returns {(Part | string)[]}
 */
function flatten(child) {
  if (Array.isArray(child)) return child.flatMap(flatten);
  if (child === false || child === null || child === undefined || child === "") return [];
  return [typeof child === "object" ? child : plain(String(child))];
}

/**
 * @param {string} selector A tag with its classes, such as "p.quiet".
 * @param {Props | null} [props] Attributes, handlers such as `onclick`, and a `key` that tells siblings apart.
 * @param {...Child} children
 * @returns {Part}
 */
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  return { tag, props: { ...props, class: [...classes, props?.class].filter(Boolean).join(" ") || null }, children: flatten(children) };
}

const properties = ["checked", "defaultChecked", "indeterminate", "selected"];

/** @type {WeakMap<Node, Part>} */
const drawn = new WeakMap();

/** @param {Part | string | undefined} part */
const identity = (part) => (typeof part === "object" ? `${part.tag} ${part.props.key ?? String(part.props.class).split(" ")[0]}` : "");

/**
 * @param {Element} parent
 * @param {Child} content
 */
export function render(parent, content) {
  place(parent, flatten(content));
}

/**
 * @param {Element} parent
 * @param {(Part | string)[]} parts
 */
function place(parent, parts) {
  const spare = Map.groupBy([...parent.childNodes], (node) => identity(drawn.get(node)));
  const nodes = parts.map((part) => spare.get(identity(part))?.shift() ?? create(parent, part));
  for (const node of [...spare.values()].flat()) node.remove();
  let next = parent.firstChild;
  nodes.forEach((node, i) => {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
    const part = parts[i];
    if (typeof part === "object") update(/** @type {Element} */ (node), part);
    else if (node.nodeValue !== part) node.nodeValue = part;
  });
}

/**
 * @param {Element} parent
 * @param {Part | string} part
 */
function create(parent, part) {
  if (typeof part === "string") return document.createTextNode(part);
  return document.createElementNS(part.tag === "svg" ? "http://www.w3.org/2000/svg" : parent.namespaceURI, part.tag);
}

/**
 * @param {Element} element
 * @param {Part} part
 */
function update(element, part) {
  const before = drawn.get(element)?.props ?? {};
  drawn.set(element, part);
  for (const name of Object.keys({ ...before, ...part.props })) {
    const value = part.props[name];
    if (name.startsWith("on") || properties.includes(name)) Reflect.set(element, name, value ?? null);
    else if (name === "key" || value === before[name]) continue;
    else if (value === null || value === undefined || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
    else element.setAttribute(name, plain(String(value)));
  }
  place(element, part.children);
}

/** @param {string} id Of an element that is always there. */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
