// @ts-check
// What runs inside the page. Each call evaluates this file afresh and then calls one function.
/* exported act, address, keepToOneTab, read, rest, snapshot */

/**
 * @typedef {{left: number, top: number, right: number, bottom: number}} Box
 * @typedef {{dx: number, dy: number, clip: Box}} View A frame's offset, and the part of the screen in which its content shows.
 * @typedef {{element: HTMLElement, x: number, y: number, view: View}} Control
 * @typedef {{numbers: WeakMap<Element, number>, count: number, shown: Map<number, Control>, panes: Element[]}} Memory
 * @typedef {{lines: string[], targets: Record<number, string>}} Sketch
 * @typedef {{refusal?: string, already?: boolean, x?: number, y?: number, keys?: boolean}} ActionTarget
 *   Why an action cannot be taken, or else where to click and whether keys are still to be sent.
 */

const CONTROLS = `a[href], button, input, select, textarea, summary, [onclick], [contenteditable=""], [contenteditable=true],
  [role=button], [role=link], [role=checkbox], [role=radio], [role=switch], [role=tab], [role=option], [role^=menuitem], [role=combobox]`;
const PICKERS = ["date", "time", "datetime-local", "month", "week", "range", "color"];
const BUTTONS = ["submit", "button", "reset", "image"];

/** A control keeps its number for as long as its document lives. @type {Memory} */
const memory = Reflect.get(window, Symbol.for("overrule")) ?? { numbers: new WeakMap(), count: 0, shown: new Map(), panes: [] };
Reflect.set(window, Symbol.for("overrule"), memory);

/** @param {string | null | undefined} text */
function tidy(text) {
  return (text ?? "").replace(/\s+/g, " ").trim().toWellFormed();
}

/**
 * Tests by tag, since instanceof fails across frames.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} element
 * @param {Tag} tag
 * @returns {HTMLElementTagNameMap[Tag] | undefined}
 */
function as(element, tag) {
  return element.localName === tag ? /** @type {HTMLElementTagNameMap[Tag]} */ (element) : undefined;
}

/** @param {Element} element */
function fieldOf(element) {
  return as(element, "input") ?? as(element, "textarea") ?? as(element, "select");
}

/** @param {HTMLElement} element */
function roleOf(element) {
  const type = as(element, "input")?.type ?? "";
  if (element.role) return element.role;
  if (["checkbox", "radio", "file"].includes(type)) return type;
  if (BUTTONS.includes(type)) return "button";
  if (as(element, "select")) return "select";
  if (fieldOf(element) || element.isContentEditable) return "textbox";
  return as(element, "a") ? "link" : "button";
}

/** @param {HTMLElement} element */
function labelOf(element) {
  const field = fieldOf(element);
  const named = (element.getAttribute("aria-labelledby") ?? "").split(" ").map((id) => element.ownerDocument.getElementById(id)?.textContent);
  const own = [...(field?.labels?.[0]?.childNodes ?? [])].filter((node) => !node.contains(element)).map((node) => node.textContent);
  const content = field ? (BUTTONS.includes(field.type) ? field.value : "") : element.isContentEditable ? "" : element.innerText;
  const fallbacks = ["placeholder", "title", "alt", "name"].map((name) => element.getAttribute(name));
  return [named.join(" "), element.ariaLabel, own.join(" "), content, ...fallbacks, element.querySelector("img")?.alt].map(tidy).find(Boolean) ?? "";
}

/** @param {HTMLElement} element */
function valueIn(element) {
  const input = as(element, "input");
  const select = as(element, "select");
  if (input && ["checkbox", "radio"].includes(input.type)) return String(input.checked);
  if (select) return [...select.selectedOptions].map((option) => tidy(option.label)).join(", ");
  return fieldOf(element)?.value.toWellFormed() ?? element.ariaChecked ?? tidy(element.innerText ?? element.textContent);
}

/** @param {HTMLElement} element */
function stateOf(element) {
  const role = roleOf(element);
  const select = as(element, "select");
  const parts = [];
  if (as(element, "input")?.type === "password") parts.push(`= "${"*".repeat(valueIn(element).length)}"`);
  else if (["checkbox", "radio", "switch"].includes(role)) parts.push(valueIn(element) === "true" ? "(on)" : "(off)");
  else if (role === "textbox" || role === "select" || (fieldOf(element) && role !== "button")) parts.push(`= ${JSON.stringify(valueIn(element))}`);
  if (select) parts.push(`(options: ${[...select.options].map((option) => tidy(option.label)).join(" | ")})`);
  for (const state of ["pressed", "selected", "expanded"]) {
    if (element.getAttribute(`aria-${state}`) === "true") parts.push(`(${state})`);
  }
  if (element.matches(":disabled, [aria-disabled=true]")) parts.push("(disabled)");
  return parts;
}

/**
 * The part of a rectangle that is in view, in the screen's coordinates.
 * @param {Box} rect
 * @param {View} view
 * @returns {Box}
 */
function clipped(rect, { dx, dy, clip }) {
  return {
    left: Math.max(rect.left + dx, clip.left),
    top: Math.max(rect.top + dy, clip.top),
    right: Math.min(rect.right + dx, clip.right),
    bottom: Math.min(rect.bottom + dy, clip.bottom),
  };
}

/** @param {Box} box */
function hasArea(box) {
  return box.right - box.left > 1 && box.bottom - box.top > 1;
}

/** @returns {View} */
function wholeScreen() {
  return { dx: 0, dy: 0, clip: { left: 0, top: 0, right: innerWidth, bottom: innerHeight } };
}

/**
 * @param {Sketch} sketch
 * @param {string} text
 */
function write(sketch, text) {
  sketch.lines[sketch.lines.length - 1] += text;
}

/**
 * @param {HTMLElement} element
 * @param {View} view
 * @param {Sketch} sketch
 */
function sketchControl(element, view, sketch) {
  // A checkbox is often hidden behind a styled label, which is then what one clicks.
  const rects = [element, ...(fieldOf(element)?.labels ?? [])].flatMap((part) => [...part.getClientRects()]);
  const box = rects.map((rect) => clipped(rect, view)).find(hasArea);
  if (!box) return;
  const number = memory.numbers.get(element) ?? ++memory.count;
  memory.numbers.set(element, number);
  memory.shown.set(number, { element, view, x: (box.left + box.right) / 2, y: (box.top + box.bottom) / 2 });
  sketch.targets[number] = `${roleOf(element)} ${JSON.stringify(labelOf(element))}`;
  write(sketch, ` ${[`[${number}]`, sketch.targets[number], ...stateOf(element)].join(" ")} `);
}

/**
 * @param {Node} node
 * @param {View} view
 * @param {Sketch} sketch
 */
function sketchNode(node, view, sketch) {
  if (node.nodeType === Node.ELEMENT_NODE) sketchElement(/** @type {HTMLElement} */ (node), view, sketch);
  if (node.nodeType !== Node.TEXT_NODE || node.parentElement?.closest("label")?.control) return;
  const range = document.createRange();
  range.selectNodeContents(node);
  if (!tidy(node.textContent) || hasArea(clipped(range.getBoundingClientRect(), view))) write(sketch, node.textContent ?? "");
}

/**
 * @param {HTMLElement} element
 * @param {View} view
 * @param {Sketch} sketch
 */
function sketchElement(element, view, sketch) {
  const style = getComputedStyle(element);
  if (style.display !== "contents" && !element.checkVisibility({ visibilityProperty: true, opacityProperty: !fieldOf(element) })) return;
  const breaks = !/^(inline|contents|table-cell)/.test(style.display) || element.localName === "br";
  if (breaks) sketch.lines.push("");
  if (style.position === "fixed" && element.ownerDocument === document) view = wholeScreen();
  if (element.matches(CONTROLS)) sketchControl(element, view, sketch);
  if (!element.matches(CONTROLS) || element.querySelector(CONTROLS)) {
    const inner = viewInside(element, style, view);
    for (const child of childrenOf(element)) sketchNode(child, inner, sketch);
  }
  if (breaks) sketch.lines.push("");
  else if (style.display !== "inline") write(sketch, " ");
}

/**
 * @param {HTMLElement} element
 * @param {CSSStyleDeclaration} style
 * @param {View} view
 * @returns {View}
 */
function viewInside(element, style, view) {
  const rect = element.getBoundingClientRect();
  if (as(element, "iframe")) return { dx: view.dx + rect.left + element.clientLeft, dy: view.dy + rect.top + element.clientTop, clip: clipped(rect, view) };
  if (!/auto|scroll/.test(style.overflow) || (element.scrollHeight <= element.clientHeight && element.scrollWidth <= element.clientWidth)) return view;
  memory.panes.push(element);
  return element === document.body ? view : { ...view, clip: clipped(rect, view) };
}

/**
 * Children as they are drawn: through shadow roots, slots and same-origin frames.
 * @param {HTMLElement} element
 * @returns {Node[]}
 */
function childrenOf(element) {
  const framed = as(element, "iframe")?.contentDocument?.body;
  if (framed) return [framed];
  if (as(element, "details")?.open === false) return [...element.querySelectorAll(":scope > summary")];
  return as(element, "slot")?.assignedNodes({ flatten: true }) ?? [...(element.shadowRoot ?? element).childNodes];
}

/** Describes what is in view, and remembers where each control is. */
function snapshot() {
  /** @type {Sketch} */
  const sketch = { lines: [`Page: ${document.title} (${location.pathname}${location.search}${location.hash})`, ""], targets: {} };
  memory.shown.clear();
  memory.panes = [document.scrollingElement ?? document.documentElement];
  sketchElement(document.body ?? document.documentElement, wholeScreen(), sketch);
  if (memory.panes.some((pane) => pane.scrollTop > 0)) sketch.lines.push("(more above)");
  if (memory.panes.some((pane) => pane.scrollTop + pane.clientHeight < pane.scrollHeight - 1)) sketch.lines.push("(more below)");
  const scrolled = memory.panes.reduce((sum, pane) => sum + pane.scrollTop + pane.scrollLeft, 0);
  return { text: sketch.lines.map(tidy).filter(Boolean).join("\n"), targets: sketch.targets, scrolled };
}

/**
 * @param {Control} control
 * @returns {ActionTarget}
 */
function clickTarget({ element, x, y, view }) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const hit = root.elementFromPoint(x - view.dx, y - view.dy);
  if (!element.contains(hit) && hit?.closest("label")?.control !== element) return { refusal: "something else covers that control" };
  return { x, y, already: element.matches("input[type=radio]:checked, [aria-selected=true]") };
}

/** @param {HTMLElement} element */
function announceChange(element) {
  // Deferred, so that a handler which opens a dialog or leaves the page does not cut this call short.
  setTimeout(() => {
    for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true }));
  });
}

/**
 * @param {HTMLElement} element
 * @param {string} text
 * @returns {ActionTarget}
 */
function typeTarget(element, text) {
  const field = as(element, "input") ?? as(element, "textarea");
  if (field ? field.readOnly || ["checkbox", "radio", "file", ...BUTTONS].includes(field.type) : !element.isContentEditable) {
    return { refusal: "that control takes no text" };
  }
  const already = valueIn(element) === text;
  element.focus({ preventScroll: true });
  if (!element.matches(":focus")) return { refusal: "that field cannot be reached" };
  if (field && PICKERS.includes(field.type)) {
    // The prototype's setter, because frameworks wrap the element's own to ignore scripted changes.
    Reflect.set(Object.getPrototypeOf(field), "value", text, field);
    announceChange(field);
    return { already };
  }
  if (field) field.select();
  else element.ownerDocument.getSelection()?.selectAllChildren(element);
  return { already, keys: true };
}

/**
 * @param {HTMLElement} element
 * @param {string} text
 * @returns {ActionTarget}
 */
function choose(element, text) {
  const options = [...(as(element, "select")?.options ?? [])].filter((option) => !option.disabled);
  const option = options.find((o) => tidy(o.label) === tidy(text)) ?? options.find((o) => o.value === text);
  if (!option) return { refusal: `that control has no option ${JSON.stringify(text)}` };
  if (option.selected) return { already: true };
  option.selected = true;
  announceChange(element);
  return {};
}

/**
 * Scrolls the innermost pane around an element, or else the page or the first pane that can move.
 * @param {HTMLElement | undefined} element
 * @param {string} direction
 * @returns {ActionTarget}
 */
function scrollPane(element, direction) {
  const step = new Map([["up", [0, -1]], ["down", [0, 1]], ["left", [-1, 0]], ["right", [1, 0]]]).get(direction);
  if (!step) return { refusal: "the direction is up, down, left or right" };
  for (const pane of element ? memory.panes.filter((p) => p.contains(element)).reverse() : memory.panes) {
    const before = pane.scrollTop + pane.scrollLeft;
    pane.scrollBy({ left: step[0] * pane.clientWidth * 0.8, top: step[1] * pane.clientHeight * 0.8, behavior: "instant" });
    if (pane.scrollTop + pane.scrollLeft !== before) break;
  }
  return {};
}

/**
 * @param {string} tool
 * @param {number} number
 * @param {string} text
 * @returns {ActionTarget}
 */
function act(tool, number, text) {
  snapshot();
  const control = memory.shown.get(number);
  if (tool === "scroll" && (control || !number)) return scrollPane(control?.element, text);
  if (!control) return { refusal: `there is no control [${number}] on the screen` };
  if (control.element.matches(":disabled")) return { refusal: "that control is disabled" };
  if (tool === "type") return typeTarget(control.element, text);
  return tool === "select" ? choose(control.element, text) : clickTarget(control);
}

/** @param {string} selector */
function read(selector) {
  return [...document.querySelectorAll(selector)].map((element) => valueIn(/** @type {HTMLElement} */ (element)));
}

function address() {
  return location.href;
}

/**
 * Resolves once the document has not changed for a moment, or after a second.
 * @returns {Promise<boolean>}
 */
function rest() {
  return new Promise((resolve) => {
    const finish = () => {
      observer.disconnect();
      resolve(true);
    };
    let timer = setTimeout(finish, 60);
    const observer = new MutationObserver(() => {
      clearTimeout(timer);
      timer = setTimeout(finish, 60);
    });
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    setTimeout(finish, 1000);
  });
}

/** Sends whatever would open a new tab to this one, where it is recorded and kept within the origin. */
function keepToOneTab() {
  window.open = (url) => {
    if (url) location.assign(url);
    return null;
  };
  for (const type of ["click", "submit"]) {
    addEventListener(type, (event) => {
      for (const node of event.composedPath()) {
        if (node instanceof Element && node.getAttribute("target") === "_blank") node.setAttribute("target", "_top");
      }
    }, true);
  }
}
