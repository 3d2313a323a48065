// Who talks to whom in a team. This follows the rules by which Footwork picks the next speaker.
import { isWorker, linked, nameOf } from "./team.js";

/** @param {Agent[]} agents */
const list = (agents, /** @type {Intl.ListFormatType} */ type = "conjunction") =>
  new Intl.ListFormat("en", { type }).format(agents.map(nameOf));

/**
 * The boxes from top to bottom, the arrows between them, and the same in words.
 * @param {Team} crew
 */
export function linksOf(crew, nested) {
  const ofKind = (kind) => crew.agents.filter((agent) => agent.kind === kind);
  const workers = crew.agents.filter(isWorker);
  const named = crew.agents.filter((agent) => agent.finishes || agent.kind === "verifier");
  const leader = crew.order === "magentic_one" && { name: "The leader" };
  const mayFinish = named.length || leader ? named : ofKind("assistant");
  const endless = !leader && workers.length > 1 && crew.order !== "handoffs" && !mayFinish.length;
  const checker = ofKind("verifier")[0] ?? (endless && { name: "Footwork", kind: "verifier" });
  const start = { name: nested ? "The task" : "Your message" };
  const end = { name: nested ? "Its one reply" : "The answer" };
  const chosen = workers.length > 1 && !["round_robin", "handoffs"].includes(crew.order);
  const chooser = leader || (chosen && { name: crew.order === "model" ? "A model chooses" : "Own code chooses" });
  const arrows = [];
  const words = [];
  const link = (sort, from, to, sentence, both = false) => {
    for (const a of from) for (const b of to) if (a !== b) arrows.push({ sort, from: a, to: b, both });
    if (sentence && from.length && to.length) words.push(sentence);
  };

  const first = workers.slice(0, 1);
  if (leader) {
    link("turn", [start], [leader]);
    link(
      "turn",
      [leader],
      workers,
      `${leader.name} makes a plan, and gives each step to ${list(workers, "disjunction")}.`,
      true,
    );
  } else if (chooser) {
    link("turn", [start], [chooser]);
    link("turn", [chooser], workers, `${chooser.name} whether ${list(workers, "disjunction")} speaks next.`);
  } else link("turn", [start], first, `${start.name} goes to ${list(first)}.`);
  const inTurn = crew.order === "round_robin" && workers.length > 1;
  if (inTurn) {
    const lap = [...workers, ...(checker ? [checker] : [])];
    for (const [at, agent] of lap.entries()) link("turn", [agent], [lap[(at + 1) % lap.length]]);
    words.push(`${list(lap)} take turns.`);
  }

  const boxes = [start, ...(chooser ? [chooser] : [])];
  for (const worker of workers) {
    const others = linked("handoffs", worker, crew);
    link("handoff", [worker], others, `${nameOf(worker)} may hand over to ${list(others, "disjunction")}.`);
    const runner = ofKind("code_executor").find((each) => {
      const authors = linked("runs_code_from", each, crew);
      return (authors.length ? authors : ofKind("assistant")).includes(worker);
    });
    if (runner) link("code", [worker], [runner], `${nameOf(runner)} runs code from ${nameOf(worker)}.`, true);
    boxes.push(worker, ...(runner && !boxes.includes(runner) ? [runner] : []));
  }
  if (checker && leader)
    link("turn", [leader], [checker], `${nameOf(checker)} checks the finished work, and may send it back.`, true);
  else if (checker && !inTurn)
    link("turn", workers, [checker], `${nameOf(checker)} checks each report, and may send it back.`, true);
  if (!checker && crew.order === "handoffs") link("turn", workers, named.slice(0, 1));
  const lastWord = !checker && !leader && (workers.length === 1 || (crew.order === "handoffs" && !named.length));
  const finishers = lastWord
    ? workers
    : [...new Set([...mayFinish, ...(checker || leader ? [checker || leader] : [])])];
  link("turn", finishers, [end], `${list(finishers, "disjunction")} gives the answer.`);
  boxes.push(...ofKind("code_executor").filter((each) => !boxes.includes(each)), ...(checker ? [checker] : []), end);

  for (const agent of crew.agents) {
    const seen = linked("sees", agent, crew);
    if (seen.length) words.push(`${nameOf(agent)} sees only messages from ${list(seen)}.`);
  }
  const idle = boxes.filter((box) => box.kind && !arrows.some(({ to }) => to === box));
  const warnings = idle.length ? [`Nothing leads to ${list(idle, "disjunction")} yet.`] : [];
  return { boxes, arrows, words, warnings };
}
