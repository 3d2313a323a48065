// A team while it is edited. Agents point at each other and not at names, so that a new name breaks no link.

export const YOU = { name: "person", kind: "user_proxy" };

export const KINDS = {
  assistant: ["Assistant", "Thinks, writes, and uses the tools that you give it."],
  surfer: ["Web surfer", "Uses a real browser."],
  classic_surfer: ["Classic surfer", "AutoGen's own web surfer, which uses a real browser."],
  coder: ["Coder", "An assistant that writes code, with a runner for it."],
  verifier: ["Checker", "Checks the work, then gives the answer or sends the work back."],
  code_executor: ["Code runner", "Runs the code that others write, shut off from the rest of this computer."],
  team: ["Team inside the team", "Several agents that answer as one."],
  user_proxy: ["You", "Stands for you when the team has a question."],
  python: ["Own code", "An agent that was programmed for this team. Its code cannot be changed here."],
};

// A surfer's prompt is long and mostly about the browser, so the form keeps the person's own part apart.
const OWN_PART = "\n\n# This team's own instructions\n";

/** @param {Agent} agent */
function wholePrompt({ browsing, prompt }) {
  if (!browsing?.trim()) return prompt ?? "";
  return prompt.trim() ? browsing.trimEnd() + OWN_PART + prompt : browsing;
}

/** @param {Agent} agent */
export const isWorker = (agent) => !["verifier", "code_executor", "user_proxy"].includes(agent.kind);
/** @param {Agent} agent */
export const nameOf = (agent) => (agent === YOU ? "You" : agent.name || "(no name)");
/** @param {Team} crew */
export const everyone = (crew) =>
  crew.agents.flatMap((agent) => [agent, ...(agent.kind === "team" ? everyone(agent.team) : [])]);

/**
 * The one whose instructions the form starts with.
 * @param {Team} team
 */
export const leadOf = (team) =>
  everyone(team).find((agent) => ["assistant", "surfer", "classic_surfer"].includes(agent.kind));

/** Such as "List tables" for database/list_tables. */
export const inWords = (name) =>
  name
    .replace(/.*\//, "")
    .replace(/(?<=[^_])_(?=[^_])/g, " ")
    .replace(/^[a-z]/, (first) => first.toUpperCase());

/** @type {WeakMap<Agent, { shown: string, name: string, label?: string }>} */
const savedNames = new WeakMap();

/**
 * Chats and code go by the saved name, so it stays until another is typed. The server makes any name fit.
 * @param {Agent} agent
 * @returns {{ name: string, label?: string }}
 */
function naming(agent) {
  const saved = savedNames.get(agent);
  return saved?.shown === agent.name ? saved : { name: agent.name.trim() };
}

/**
 * Whom an agent may name in one of its lists.
 * @param {Agent} agent
 * @param {Team} crew
 */
export function choicesFor(field, agent, crew) {
  if (field === "sees") return [YOU, ...crew.agents.filter((other) => other !== agent)];
  return crew.agents.filter((other) => other !== agent && isWorker(other));
}

/**
 * A link to an agent that has gone, or has changed its kind, is kept but does not count.
 * @param {Agent} agent
 * @param {Team} crew
 */
export const linked = (field, agent, crew) =>
  agent[field].filter((other) => other === agent || choicesFor(field, agent, crew).includes(other));

/** @param {Offer} offer */
export function opened(crew, offer) {
  const agents = crew.agents.map((agent) => ({ ...structuredClone(offer.defaults), ...agent }));
  const named = (name) => agents.find((agent) => agent.name === name) ?? YOU;
  for (const agent of agents) {
    agent.last = new Map(agent.sees.map((seen) => [named(seen.from), seen.last]));
    agent.sees = [...agent.last.keys()];
    agent.handoffs = agent.handoffs.map(named);
    agent.runs_code_from = agent.runs_code_from.map(named);
    agent.team &&= opened(agent.team, offer);
    if (agent.kind === "surfer") {
      const [browsing, ...own] = (agent.prompt ?? "").split(OWN_PART);
      Object.assign(agent, { browsing, prompt: own.join(OWN_PART) });
    }
  }
  for (const agent of agents) {
    const { name, label } = agent;
    agent.name = label || inWords(name);
    savedNames.set(agent, { shown: agent.name, name, label });
  }
  return { order: "model", ...crew, agents };
}

/**
 * @param {Team} team
 * @param {Offer} offer
 */
export function newAgent(kind, team, offer) {
  const stem = { verifier: "checker", code_executor: "code_runner", team: "inner_team" }[kind] ?? kind;
  const taken = everyone(team).map((agent) => agent.name.toLowerCase().replaceAll(" ", "_"));
  let name = stem;
  for (let number = 2; taken.includes(name); number++) name = `${stem}_${number}`;
  const fields = { name, kind: kind === "coder" ? "assistant" : kind, prompt: offer.prompts[kind], memory: true };
  const description = { surfer: "Looks things up and does things on the web.", coder: "Computes with code." }[kind];
  const [agent] = opened({ agents: [{ ...fields, description }] }, offer).agents;
  if (kind === "team") agent.team = { order: "round_robin", agents: [newAgent("assistant", team, offer)] };
  return agent;
}

/**
 * Turns the team's only assistant into a surfer with the same instructions, and adds a checker for its work.
 * @param {Team} team
 * @param {Offer} offer
 */
export function giveBrowser(team, offer) {
  const lead = leadOf(team);
  const { prompt, memory, model, tools } = lead;
  const surfer = Object.assign(newAgent("surfer", team, offer), { prompt, memory, model, tools });
  team.agents.splice(team.agents.indexOf(lead), 1, surfer, newAgent("verifier", team, offer));
  team.order = "handoffs";
  return surfer;
}

const filled = (entries) => Object.fromEntries(entries.filter(([, value]) => value != null && value !== ""));

/**
 * As the server takes it.
 * @param {Team} crew
 * @param {Offer} offer
 */
export function written(crew, offer) {
  /** @param {Agent} agent */
  const value = (agent, field) => {
    if (field === "name" || field === "label") return naming(agent)[field];
    if (field === "team") return written(agent.team, offer);
    if (field === "prompt") return wholePrompt(agent);
    if (field === "model") return agent.model?.trim();
    if (field === "sees")
      return linked(field, agent, crew).map((other) =>
        filled([
          ["from", naming(other).name],
          ["last", agent.last.get(other)],
        ]),
      );
    if (field === "handoffs" || field === "runs_code_from")
      return linked(field, agent, crew).map((other) => naming(other).name);
    return agent[field];
  };
  const agents = crew.agents.map((agent) => filled(offer.fields[agent.kind].map((f) => [f, value(agent, f)])));
  return filled(Object.entries({ ...crew, agents }));
}

/**
 * The common slips, in plainer words than the server's, as [holder, field, text]. The server has the last word.
 * @param {Team} team
 * @param {Offer} offer
 */
export function* slipsIn(team, offer) {
  if (!team.title?.trim()) yield [team, "title", "Give the team a name."];
  const all = everyone(team);
  for (const crew of [team, ...all.filter((agent) => agent.kind === "team").map((agent) => agent.team)]) {
    if (!crew.agents.some(isWorker)) yield [crew, "agents", "Add an assistant or a web surfer to do the work."];
    yield* notCounts(crew, ["max_turns", "max_replies"]);
  }
  for (const agent of all) {
    if (!agent.name.trim()) yield [agent, "name", "Give this agent a name."];
    else if (all.find((other) => naming(other).name === naming(agent).name) !== agent)
      yield [agent, "name", "Another agent has this name."];
    if (["assistant", "surfer", "classic_surfer", "verifier"].includes(agent.kind) && !wholePrompt(agent).trim())
      yield [agent, "prompt", "Write what this agent should do."];
    yield* notCounts(
      agent,
      ["max_replies", "max_tool_rounds"].filter((f) => offer.fields[agent.kind].includes(f)),
    );
  }
  for (const starter of team.starters)
    for (const field of ["label", "message"])
      if (!starter[field]?.trim()) yield [starter, field, "Fill this in, or remove the example."];
}

function* notCounts(holder, fields) {
  for (const field of fields)
    if (!/^(\s*[1-9]\d*\s*)?$/.test(holder[field] ?? ""))
      yield [holder, field, "Write a whole number above 0, or leave this empty."];
}

/** A mistake that the server found, in the same shape. */
export function located(team, { place, text }) {
  let holder = team;
  for (let at = 0; at < place.length; at++) {
    const field = place[at];
    if (field === "team") holder = holder.team;
    else if ((field === "agents" || field === "starters") && at + 1 < place.length) holder = holder[field][place[++at]];
    else return [holder, field, text];
  }
  return [holder, "agents" in holder ? "agents" : "kind" in holder ? "name" : "label", text];
}
