// The form for one team.
import { button, buttonRow, element, hint } from "../../lib/dom.js";
import { choice, count, flag, idOf, mistakeAt, text, tick, ticks } from "../fields.js";
import { iconChoice, iconOf } from "./icons.js";
import { choicesFor, giveBrowser, inWords, KINDS, leadOf, nameOf, newAgent } from "./team.js";

const ORDERS = {
  model: "A model chooses each time",
  round_robin: "They take turns, from top to bottom",
  handoffs: "The first starts, and hands over when it wants",
  magentic_one: "A leader plans, and gives out each step (Magentic-One)",
};
const ASKING = {
  when_needed: "When it needs to",
  always: "After every reply",
  at_end: "Only at the end",
  never: "Never (so nothing is approved)",
};
const EXAMPLE =
  "Write it as you would for a new colleague. For example: You answer my customers' letters. " +
  "Be brief and friendly, and never promise a refund.";
const REMEMBERS = "Remembers what you ask it to";
const ADDABLE = ["assistant", "surfer", "coder", "verifier", "code_executor", "team"];

/** @type {WeakMap<Element, Agent>} */
const agentsByLabel = new WeakMap();

/**
 * An agent's name, which follows what is typed.
 * @param {Agent} agent
 */
function nameLabel(agent) {
  const label = element("span", { className: "name" }, nameOf(agent));
  agentsByLabel.set(label, agent);
  return label;
}

export class TeamForm {
  node = element("div", { className: "form" });
  #unfolded = new Set();

  /**
   * @param {Team} team
   * @param {Offer} offer
   */
  constructor(team, offer, changed) {
    this.team = team;
    this.offer = offer;
    this.changed = changed;
    this.node.addEventListener("input", ({ target }) => {
      if (target.closest(".field")) this.unmark(target.closest(".field"));
      for (const name of this.node.querySelectorAll(".name")) name.textContent = nameOf(agentsByLabel.get(name));
      changed();
    });
    if (team.agents.filter((agent) => agent.kind !== "user_proxy").length > 1) this.#unfolded.add(idOf(team, "crew"));
    if (team.agents.length === 1) this.unfold(team.agents[0]);
    this.draw();
  }

  draw() {
    const { team } = this;
    const icon = iconOf(team.icon);
    const looks = [
      iconChoice(team, this.offer.icons, icon),
      text(team, "description", "What the team is for", { rows: 2, about: "Shown when a chat with it starts." }),
    ];
    const asking = choice(team, "human_input", "When the team asks you", ASKING);
    this.node.replaceChildren(
      text(team, "title", "Team name", { maxLength: 60 }),
      ...this.#lead(),
      this.#fold(team, "looks", ["Icon and description", icon], ...looks),
      this.#fold(team, "starters", "Examples to start a chat with", ...this.#starters()),
      this.#fold(team, "crew", "Agents, and how they work together", ...this.#crew(team), asking),
    );
  }

  /** All that a team of one needs. */
  #lead() {
    const lead = leadOf(this.team);
    if (!lead) return [];
    const alone = this.team.agents.every((agent) => agent === lead || agent.kind === "user_proxy");
    const about =
      !alone && element("span", {}, "These are for ", nameLabel(lead), ". The other agents have theirs further down.");
    const browse = () => this.#redraw(idOf(giveBrowser(this.team, this.offer), "prompt"));
    const noBrowser = [hint("This team cannot open websites."), buttonRow(button("Give it a browser", browse))];
    const tools = this.offer.fields[lead.kind].includes("tools") && this.#tools(lead);
    return [
      text(lead, "prompt", "Instructions", { rows: 10, about, className: "roomy", placeholder: EXAMPLE }),
      ...(alone && lead.kind === "assistant" ? noBrowser : []),
      ...(lead.kind === "surfer" ? [hint("This team has a browser. Its surfer opens websites for you.")] : []),
      flag(lead, "memory", REMEMBERS, "Say “Remember that…” in a chat, and it knows that in later ones."),
      ...(tools ? [this.#fold(lead, "kit", "Tools that it may use", tools)] : []),
    ];
  }

  unmark(/** @type {Element} */ part = this.node) {
    for (const words of part.querySelectorAll(".mistake")) words.replaceChildren();
    for (const control of [part, ...part.querySelectorAll("[aria-invalid]")]) control.ariaInvalid = null;
  }

  /** Returns the mistakes that have no field. */
  mark(mistakes) {
    const shown = ([holder, field]) => document.getElementById(`${idOf(holder, field)}-mistake`);
    for (const mistake of mistakes.filter(shown)) {
      const [holder, field, words] = mistake;
      shown(mistake).append(`${words} `);
      document.getElementById(idOf(holder, field)).ariaInvalid = "true";
      this.#reveal(shown(mistake));
    }
    const first = this.node.querySelector("[aria-invalid]");
    first?.focus();
    first?.scrollIntoView({ block: "center" });
    return mistakes.filter((mistake) => !shown(mistake));
  }

  /** @param {Agent} agent */
  unfold(agent) {
    this.#unfolded.add(idOf(agent, "card"));
  }

  #reveal(node) {
    for (let fold = node; (fold = fold.parentElement.closest("details")); ) fold.open = true;
  }

  #redraw(focusId) {
    for (const fold of this.node.querySelectorAll("details")) this.#unfolded[fold.open ? "add" : "delete"](fold.id);
    const scroller = this.node.closest(".scroll");
    const top = scroller.scrollTop;
    this.draw();
    scroller.scrollTop = top;
    document.getElementById(focusId)?.focus();
    this.changed();
  }

  #fold(holder, key, summary, ...content) {
    const id = idOf(holder, key);
    const fold = element("details", { id, className: key, open: this.#unfolded.has(id) });
    fold.append(element("summary", {}, ...[summary].flat()), element("div", { className: "form" }, ...content));
    fold.ontoggle = () => this.#unfolded[fold.open ? "add" : "delete"](id);
    return fold;
  }

  /** @param {Team} crew */
  #crew(crew) {
    const id = idOf(crew, "agents");
    const has = (kind) => crew.agents.some((agent) => agent.kind === kind);
    const add = (kind) => {
      const agent = newAgent(kind, this.team, this.offer);
      crew.agents.push(agent);
      if (kind === "coder") {
        if (!has("code_executor")) crew.agents.push(newAgent("code_executor", this.team, this.offer));
        const runner = crew.agents.find((each) => each.kind === "code_executor");
        // With none ticked, one that was here already runs everybody's code, and must go on doing so.
        if (runner.runs_code_from.length || runner === crew.agents.at(-1)) runner.runs_code_from.push(agent);
      }
      this.unfold(agent);
      this.#redraw(idOf(agent, "name"));
    };
    const kinds = ADDABLE.filter((kind) => kind !== "verifier" || !has(kind));
    const adding = kinds.map((kind) =>
      button(`+ ${KINDS[kind][0]}`, () => add(kind), { title: KINDS[kind][1], ariaLabel: `Add: ${KINDS[kind][0]}` }),
    );
    if (!(crew.order in ORDERS)) this.ownOrders = { ...this.ownOrders, [crew.order]: "The team's own code chooses" };
    const orders = { ...ORDERS, ...this.ownOrders };
    const choosing = { rows: 3, about: "Optional. The model also reads what each agent is good at." };
    return [
      element("div", { className: "agents" }, ...crew.agents.map((agent) => this.#agent(agent, crew))),
      element("div", { id, tabIndex: -1 }, buttonRow(...adding), mistakeAt(id)),
      choice(crew, "order", "Who speaks next", orders, "", () => this.#redraw(idOf(crew, "order"))),
      ...(["model", "magentic_one"].includes(crew.order)
        ? [text(crew, "order_prompt", "How the model should choose", choosing)]
        : []),
      element(
        "div",
        { className: "pair" },
        count(crew, "max_turns", "Most turns in all", "Empty for the usual limit."),
        count(crew, "max_replies", "Most replies by one agent", "Before you next speak."),
      ),
    ];
  }

  /**
   * @param {Agent} agent
   * @param {Team} crew
   */
  #agent(agent, crew) {
    const has = (field) => this.offer.fields[agent.kind].includes(field);
    const links = (field, legend, about) => {
      const options = choicesFor(field, agent, crew).map((other) => [other, nameLabel(other)]);
      return has(field) && options.length > 0 && ticks(agent, field, legend, about, options);
    };
    const isLead = agent === leadOf(this.team);
    const instructions = agent.kind === "team" ? "Optional: how to make one answer of the inner team's work." : "";
    const models = { list: "editor-models", placeholder: "Your usual model", spellcheck: false };
    const more = [
      text(agent, "title", "Shown while it works"),
      agent.kind === "surfer" &&
        text(agent, "browsing", "How it uses the browser", { rows: 10, about: "It is told this first." }),
      has("memory") && !isLead && flag(agent, "memory", "Knows what you have asked Footwork to remember"),
      has("stream") && flag(agent, "stream", "Shows its words as it writes them"),
      has("reflect") && flag(agent, "reflect", "Puts a tool's result in its own words"),
      links("sees", "Sees only messages from", "With none ticked, it sees everything."),
      ...(has("sees") ? [...agent.last].filter(([, last]) => last) : []).map(([other, last]) =>
        tick(element("span", {}, `Only the last ${last} from `, nameLabel(other)), true, (on) =>
          agent.last.set(other, on ? last : null),
        ),
      ),
      has("max_replies") && count(agent, "max_replies", "Most replies", "Empty for the team's limit."),
      has("max_tool_rounds") && count(agent, "max_tool_rounds", "Most rounds of tools in one turn"),
    ];
    return this.#fold(
      agent,
      "card",
      [nameLabel(agent), element("span", { className: "badge" }, KINDS[agent.kind][0])],
      hint(KINDS[agent.kind][1]),
      text(agent, "name", "Name", { spellcheck: false, maxLength: 48 }),
      text(agent, "description", "What it is good at", { rows: 2, about: "Tells the others when to call on it." }),
      isLead && hint("Its instructions and tools are at the top."),
      has("prompt") && !isLead && text(agent, "prompt", "Instructions", { rows: 7, about: instructions }),
      has("model") && text(agent, "model", "Model", { ...models, about: "Leave empty, or write provider:name." }),
      has("tools") && !isLead && this.#tools(agent),
      has("read_only") && hint(agent.read_only.map((tool) => `Uses “${inWords(tool)}” without asking you.`).join(" ")),
      links("handoffs", "May hand the work over to"),
      links("runs_code_from", "Runs code from", "With none ticked, from every assistant."),
      has("keeps_variables") &&
        flag(agent, "keeps_variables", "Keeps its work between steps", "A table is loaded only once."),
      has("finishes") && flag(agent, "finishes", "Gives the final answer", "If nobody else does, any assistant may."),
      ...(has("team") ? this.#crew(agent.team) : []),
      agent.kind !== "user_proxy" && this.#fold(agent, "more", "More settings", ...more),
      this.#arranging(agent, crew),
    );
  }

  /** @param {Agent} agent */
  #tools(agent) {
    const rank = ({ name, lender }) => (agent.tools.includes(name) ? 0 : lender ? 2 : 1);
    const { tools } = this.offer;
    // Each copy of a team brings the same tools again.
    const isBest = (tool) =>
      tool ===
      tools
        .filter((other) => inWords(other.name) === inWords(tool.name) && other.description === tool.description)
        .sort((a, b) => rank(a) - rank(b))[0];
    const options = tools
      .filter((tool) => !rank(tool) || isBest(tool))
      .map(({ name, description, read_only, lender }) => {
        // What follows the first sentence tells a model how to call it.
        const does = description.split(/(?<=[.!?])\s+(?=\p{Lu})/u)[0];
        const asks = read_only ? "Only reads." : "Asks you first.";
        return [name, inWords(name), `${does} ${asks}${lender && ` From the team ${lender}.`}`];
      });
    const others = agent.tools.filter((name) => !options.some(([offered]) => offered === name));
    options.push(...others.map((name) => [name, inWords(name), "No longer available."]));
    return options.length > 0 && ticks(agent, "tools", "Tools", "", options);
  }

  /**
   * @param {Agent} agent
   * @param {Team} crew
   */
  #arranging(agent, crew) {
    const at = crew.agents.indexOf(agent);
    const mover = (words, step) => {
      const id = idOf(agent, `move${step}`);
      const move = () => {
        if (!crew.agents[at + step]) return;
        crew.agents.splice(at + step, 0, ...crew.agents.splice(at, 1));
        this.#redraw(id);
      };
      // Not disabled, which would drop the keyboard's place.
      return button(words, move, { id, ariaDisabled: String(!crew.agents[at + step]) });
    };
    const remove = () => {
      if (!confirm(`Remove ${nameOf(agent)} from the team?`)) return;
      crew.agents.splice(at, 1);
      this.#redraw(idOf(crew, "agents"));
    };
    return buttonRow(mover("Move up", -1), mover("Move down", 1), button("Remove", remove, { className: "danger" }));
  }

  #starters() {
    const { starters } = this.team;
    const id = idOf(this.team, "add-example");
    const add = () => {
      starters.push({ label: "", message: "" });
      this.#redraw(idOf(starters.at(-1), "label"));
    };
    const remove = (at) => () => {
      starters.splice(at, 1);
      this.#redraw(id);
    };
    return [
      ...starters.flatMap((starter, at) => [
        text(starter, "label", `Button ${at + 1}`),
        text(starter, "message", `What button ${at + 1} sends`, { rows: 2 }),
        buttonRow(button(`Remove example ${at + 1}`, remove(at), { className: "danger" })),
      ]),
      buttonRow(button("+ Example", add, { id })),
    ];
  }
}
