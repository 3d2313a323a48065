// What Python needs to tell, from two screenshots, whether an action drew something.

const SELF_DRAWN_FOR_MS = 3000;
const TALLEST_HOVER_STYLE = 100;
const selfDrawnAt = new WeakMap();

// Nearly every animation starts its frames with one of these.
for (const kind of [window.CanvasRenderingContext2D, window.WebGLRenderingContext, window.WebGL2RenderingContext]) {
  for (const method of ["clear", "clearRect", "fillRect", "drawImage", "putImageData"]) {
    intercept(kind?.prototype, method, (proceed, args, context) => {
      if (!action.underWay || (runningJob && runningJob.action !== action.number))
        selfDrawnAt.set(context.canvas, now());
      return proceed(...args);
    });
  }
}

/** The control and the row under the mouse, unless they are surfaces to draw on. */
function hoveredParts(/** @type {AnyElement[]} */ controls) {
  /** @param {AnyElement} each */
  const isSurface = (each) => each.matches("canvas, svg, svg *") || boxOf(each).height > TALLEST_HOVER_STYLE;
  const hovered = controls.filter((each) => each.matches(":hover"));
  return [...hovered, ...hovered.map((each) => each.closest(ROW))].filter((each) => each && !isSurface(each));
}

/** Where the picture may differ although the action did nothing: carets, hover and focus styles, and animations. */
function unsteadyBoxes(/** @type {Entries} */ entries) {
  const controls = entries.filter(({ kind }) => kind === "control").map(({ element }) => element);
  const focused = controls.filter((each) => declaredRole(each) && holderOf(each) === focusedElement());
  return boxesOnScreen([...focused, ...hoveredParts(controls)]);
}

function animatedBoxes(/** @type {Entries} */ entries) {
  const canvases = entries.filter(({ element }) => now() - selfDrawnAt.get(element) < SELF_DRAWN_FOR_MS);
  const running = document.getAnimations().filter(({ playState }) => playState === "running");
  return boxesOnScreen([
    ...canvases.map(({ element }) => element),
    ...running.map(({ effect }) => effect?.target),
    ...document.querySelectorAll("video, marquee, progress, img[src*='.gif' i]"),
    ...restlessElements(),
  ]);
}

const boxesOnScreen = (elements) =>
  elements
    .map((element) => element && overlap(boxOf(element), viewport()))
    .filter(Boolean)
    .map(boxList);

/** Without one of these, only a style for hover or focus, or something that moves by itself, changes the picture. */
const mayHaveDrawn = (/** @type {Entries} */ entries) =>
  stir.mutatedIn === action.number || getSelection()?.type === "Range" || entries.some(({ role }) => role === "canvas");

/** Pressing on selected text would pick the text up, and the page would not see the mouse move. */
function unselectAt({ point }) {
  const selection = getSelection();
  if (selection?.type !== "Range") return;
  const spot = point && { left: point[0] - 2, right: point[0] + 2, top: point[1] - 2, bottom: point[1] + 2 };
  if (!spot || touches(selection.getRangeAt(0).getBoundingClientRect(), spot)) selection.removeAllRanges();
}
