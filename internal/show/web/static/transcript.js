// @ts-check
"use strict";

// Moves through a run, opens its folds and colours its code. It keeps nothing of a run, so a page
// may replace one with the next. The block keeps its names from the viewer's other scripts.
{
  /**
   * @param {string} selector
   * @param {ParentNode} within
   */
  const all = (selector, within = document) =>
    [...within.querySelectorAll(selector)].filter((element) => element instanceof HTMLElement);

  const allSteps = () => all(".transcript > li");

  /** How far down the window a step comes to rest. @param {HTMLElement} step */
  const restingPlace = (step) => parseFloat(getComputedStyle(step).scrollMarginTop) || 0;

  /** Whether the reader was taken to the current step, and has not scrolled since. */
  let held = false;

  /** The step that is being read, or none above the first. */
  const currentStep = () => {
    const steps = allSteps();
    const chosen = steps.find((step) => step.ariaCurrent);
    if (held && chosen) return chosen;
    const line = steps.length ? restingPlace(steps[0]) + 24 : 0;
    return steps.findLast((step) => step.getBoundingClientRect().top <= line);
  };

  /** @param {HTMLElement | undefined} step */
  const markCurrent = (step) => {
    if (step?.ariaCurrent) return;
    for (const marked of all(".transcript > [aria-current], .outline [aria-current]")) marked.ariaCurrent = null;
    if (!step) return;
    step.ariaCurrent = "step";
    const [link] = all(`.outline a[href="#${step.id}"]`);
    const list = link?.closest("ol");
    if (!list) return;
    link.ariaCurrent = "step";
    const below = link.offsetTop - list.scrollTop;
    if (below < 40 || below > list.clientHeight - 60) list.scrollTop = link.offsetTop - list.clientHeight / 3;
  };

  /**
   * @param {HTMLElement | undefined} target
   * @param {Element | null} [line] a line of it that must be in view
   */
  const goTo = (target, line) => {
    if (!target) return;
    for (const toggle of all('[data-move="outline"]')) toggle.ariaExpanded = "false";
    held = true;
    markCurrent(target.matches(".transcript > li") ? target : undefined);
    history.replaceState(history.state, "", `#${target.id}`);
    settle(() => {
      target.scrollIntoView();
      if (line && line.getBoundingClientRect().bottom > innerHeight) line.scrollIntoView({ block: "center" });
    });
  };

  let nextFrame = 0;

  /**
   * Scrolls now and in the next few frames, since the steps that come into view only then get
   * their true heights.
   * @param {() => void} scroll
   */
  const settle = (scroll, frames = 3) => {
    cancelAnimationFrame(nextFrame);
    scroll();
    if (frames > 0) nextFrame = requestAnimationFrame(() => settle(scroll, frames - 1));
  };

  /**
   * Goes to the next step of a kind, with its first failing line in view. Past the last of
   * the failures comes the first.
   * @param {string} kind a selector
   * @param {number} by 1 or -1
   */
  const goOn = (kind, by) => {
    const steps = by > 0 ? allSteps() : allSteps().reverse();
    const current = currentStep();
    const ahead = current ? steps.slice(steps.indexOf(current) + 1) : by > 0 ? steps : [];
    if (kind === "*") return goTo(ahead[0]);
    const step = [...ahead, ...steps].find((step) => step.matches(kind));
    goTo(step, step?.querySelector(`.text > pre mark.${step.className}, .exit-code`));
  };

  /** @param {HTMLElement} button */
  const openAll = (button) => {
    const open = button.ariaPressed !== "true";
    const place = currentStep();
    button.ariaPressed = String(open);
    for (const fold of all(".fold, .closed, .diff")) {
      if (open && !fold.hasAttribute("open")) fold.dataset.openedWithAll = "";
      if (!("openedWithAll" in fold.dataset)) continue;
      fold.toggleAttribute("open", open);
      if (!open) delete fold.dataset.openedWithAll;
    }
    goTo(place);
  };

  /**
   * @param {HTMLElement} button
   * @param {number} by -1 to go backwards
   */
  const move = (button, by) => {
    /** @type {Record<string, () => void>} */
    const moves = {
      s: () => goOn("*", 1),
      w: () => goOn("*", -1),
      e: () => goOn(".error, .test", by),
      t: () => goOn(".test", by),
      g: () => goTo(all("#patch")[0]),
      o: () => openAll(button),
      outline: () => (button.ariaExpanded = String(button.ariaExpanded !== "true")),
    };
    moves[button.dataset.move ?? ""]();
  };

  document.addEventListener("click", (event) => {
    if (!(event.target instanceof Element) || event.ctrlKey || event.metaKey) return;
    const control = event.target.closest('[data-move], a[href^="#step-"]');
    if (control instanceof HTMLAnchorElement) {
      event.preventDefault();
      goTo(document.getElementById(control.hash.slice(1)) ?? undefined);
    } else if (control instanceof HTMLElement) {
      move(control, event.shiftKey ? -1 : 1);
      // After a click, Enter belongs to the page and not to this button.
      if (event.detail > 0) control.blur();
    }
  });

  document.addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (["ArrowUp", "ArrowDown", "PageUp", "PageDown", "Home", "End", " "].includes(key)) held = false;
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!(target instanceof HTMLElement) || target.isContentEditable || target.matches("input, select, textarea")) return;
    // A page's own keys come first.
    if (key.length !== 1 || document.querySelector(`[data-key="${CSS.escape(key)}"]`)) return;
    const [button] = all(`[data-move="${CSS.escape(key.toLowerCase())}"]`);
    if (!button) return;
    event.preventDefault();
    move(button, event.shiftKey ? -1 : 1);
  });

  for (const type of ["wheel", "touchmove"]) addEventListener(type, () => (held = false), { passive: true });
  addEventListener("pointerdown", ({ target }) => {
    if (target === document.documentElement) held = false; // the scroll bar
  });
  addEventListener("scroll", () => {
    const chosen = allSteps().find((step) => step.ariaCurrent)?.getBoundingClientRect();
    if (!chosen || chosen.bottom < 0 || chosen.top > innerHeight) held = false;
    markCurrent(currentStep());
  }, { passive: true });

  const followAddress = () => goTo(allSteps().find((step) => `#${step.id}` === location.hash));
  addEventListener("hashchange", followAddress);
  followAddress();

  /** Steps are fetched one at a time, since "open all" may ask for hundreds. */
  let fetching = Promise.resolve();

  /**
   * Fills the folds of a step for which the page had no room. If that fails, their links stay.
   * @param {Element} step
   */
  const fetchFolds = async (step) => {
    const link = step.querySelector("a.elsewhere");
    if (!(link instanceof HTMLAnchorElement) || !step.isConnected) return;
    const address = new URL(link.href);
    address.searchParams.set("format", "html");
    const response = await fetch(address);
    const whole = all(".fold", new DOMParser().parseFromString(await response.text(), "text/html"));
    const folds = all(".fold", step);
    if (!response.ok || whole.length !== folds.length) return;
    // The browser may anchor on the end of the step above, and let that push this one out of view.
    const reading = currentStep();
    const top = reading?.getBoundingClientRect().top ?? 0;
    folds.forEach((fold, i) => fold.querySelector(".elsewhere")?.replaceWith(...all("pre", whole[i])));
    if (reading && reading !== step) scrollBy(0, reading.getBoundingClientRect().top - top);
    for (const code of all("[data-language]", step)) inView.observe(code);
  };

  document.addEventListener("toggle", ({ target }) => {
    const step = target instanceof Element && target.matches(".fold[open]:has(.elsewhere)") && target.closest(".transcript > li");
    if (step) fetching = fetching.then(() => fetchFolds(step)).catch(() => {});
  }, true);

  /** No more is coloured of one piece of code, so that it fits in a request. */
  const mostColoured = 16000;

  /**
   * Colours code with ranges, which leave the page's text as it is.
   * @param {HTMLElement} code
   */
  const colour = async (code) => {
    /** @type {Node[]} */
    const nodes = [];
    const walker = document.createTreeWalker(code, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      if (walker.currentNode.parentElement?.closest("code")) nodes.push(walker.currentNode);
    }
    const texts = nodes.map((node) => node.textContent ?? "");
    const address = `/highlight?${new URLSearchParams({ language: code.dataset.language ?? "" })}`;
    const response = await fetch(address, { method: "POST", body: texts.join("").slice(0, mostColoured) });
    /** @type {{from: number, to: number, kind: string}[]} */
    const tokens = await response.json();
    forgetColours((node) => !node.isConnected || code.contains(node));
    let at = 0;
    let start = 0;
    for (const { from, to, kind } of tokens) {
      while (start + texts[at].length <= from) start += texts[at++].length;
      const highlight = CSS.highlights.get(kind) ?? new Highlight();
      CSS.highlights.set(kind, highlight);
      for (let i = at, offset = start; offset < to; offset += texts[i++].length) {
        if (nodes[i].parentElement?.matches("mark")) continue;
        const ends = { startOffset: Math.max(from - offset, 0), endOffset: Math.min(to - offset, texts[i].length) };
        highlight.add(new StaticRange({ startContainer: nodes[i], endContainer: nodes[i], ...ends }));
      }
    }
  };

  /** @param {(node: Node) => boolean} stale */
  const forgetColours = (stale) =>
    CSS.highlights.forEach((highlight) =>
      highlight.forEach((range) => stale(range.startContainer) && highlight.delete(range)));

  /** Code is coloured a piece at a time, which leaves connections free for the next page. */
  let colouring = Promise.resolve();
  /** @type {WeakSet<Element>} */
  const waiting = new WeakSet();

  const inView = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting || !(target instanceof HTMLElement) || !CSS.highlights) {
        waiting.delete(target);
        continue;
      }
      waiting.add(target);
      colouring = colouring.then(async () => {
        if (!waiting.delete(target) || !target.isConnected) return;
        inView.unobserve(target);
        await colour(target);
      }).catch(() => {}); // Plain code reads well enough.
    }
  }, { rootMargin: "400px" });

  /** @param {ParentNode} part */
  const watch = (part) => all("[data-language]", part).forEach((code) => inView.observe(code));
  watch(document);
  new MutationObserver((changes) => {
    for (const added of changes.flatMap((change) => [...change.addedNodes])) {
      if (added instanceof Element) watch(added);
    }
  }).observe(document.documentElement, { childList: true, subtree: true });
}
