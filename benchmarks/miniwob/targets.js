// Lists what a person could use on this screen. It shares nothing with Footwork's own script:
// getEventListeners is the DevTools console's, and asks the browser itself.

(() => {
  const NATIVE =
    "a[href], area[href], button, input, select, textarea, summary, [contenteditable=true], [contenteditable='']";
  const MOUSE_EVENT = /^((dbl|aux)?click|contextmenu|(mouse|pointer)(down|up|over|out|enter|leave|move)|drag.*|drop)$/;
  const SAMPLES_PER_SIDE = 24;

  function spread(from, to) {
    const count = Math.min(SAMPLES_PER_SIDE, Math.max(1, Math.ceil(to - from)));
    return to < from ? [] : Array.from({ length: count }, (_, index) => from + ((index + 0.5) * (to - from)) / count);
  }

  /** An element with no size of its own can still be pointed at through its children. */
  function canBePointedAt(element) {
    return [element, ...element.querySelectorAll("*")].some((part) => {
      const { left, right, top, bottom } = part.getBoundingClientRect();
      const across = spread(Math.max(left, 0), Math.min(right, innerWidth));
      const down = spread(Math.max(top, 0), Math.min(bottom, innerHeight));
      return across.some((x) => down.some((y) => element.contains(document.elementFromPoint(x, y))));
    });
  }

  const targets = new Map();
  for (const element of document.body.querySelectorAll("*")) {
    const reasons = Object.keys(getEventListeners(element)).filter((type) => MOUSE_EVENT.test(type));
    if (element.matches(NATIVE)) reasons.unshift("native control");
    const isDrawn = element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    if (reasons.length && isDrawn && canBePointedAt(element)) targets.set(element, reasons);
  }
  (window.benchmarkTargets ??= []).push(targets);
})();
