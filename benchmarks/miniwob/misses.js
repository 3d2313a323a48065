// Compares the targets with the elements that were given refs, and describes each that has none.

(withRefs) => {
  const [before, after] = window.benchmarkTargets;
  // What came or went while Footwork was looking cannot be held against it.
  const targets = [...after].filter(([element]) => before.has(element));
  const label = (element) =>
    element.localName +
    (element.id ? `#${element.id}` : "") +
    [...element.classList].map((name) => `.${name}`).join("");

  function cause(element) {
    const { width, height } = element.getBoundingClientRect();
    const inner = withRefs.filter((each) => element.contains(each));
    const outer = withRefs.findLast((each) => each.contains(element));
    return [
      `${Math.round(width)}x${Math.round(height)} px`,
      outer && `inside ${label(outer)}, which has a ref`,
      inner.length && `holds ${inner.length} with refs`,
      !outer && !inner.length && "nothing around it or in it has a ref",
    ].filter(Boolean);
  }

  const misses = targets
    .filter(([element]) => !withRefs.includes(element))
    .map(([element, reasons]) => `${label(element)} (${reasons.join(", ")}): ${cause(element).join("; ")}`);
  return { targets: targets.length, misses };
};
