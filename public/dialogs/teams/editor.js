// One team, from when it is opened until it is saved, tried or exported.
import { bullets, button, element } from "../../lib/dom.js";
import { post } from "../../lib/requests.js";
import { diagrams } from "./diagram.js";
import { TeamForm } from "./form.js";
import { located, opened, slipsIn, written } from "./team.js";

export class TeamEditor {
  #saved;
  #aside = element("aside", { ariaLabel: "Who talks to whom", tabIndex: 0 });
  #saveAsNew = button("Save as a new team", () => this.#run(() => this.#save({ asNew: true })), { hidden: true });

  /**
   * With a version in the offer, saving replaces the team that it names; with none, it copies that team.
   * @param {PagedDialog} dialog
   * @param {Offer} offer
   */
  constructor(dialog, offer, draft, notes, onSaved) {
    this.onSaved = onSaved;
    this.dialog = dialog;
    this.offer = offer;
    this.team = { human_input: "when_needed", starters: [], ...opened(draft, offer) };
    this.form = new TeamForm(this.team, offer, () => this.#changed());
    // An import is worth keeping even before anything is typed.
    this.#saved = notes ? "" : this.#text();
    const heading = notes?.length ? "What changed on the way in" : "Everything was carried over";
    const report = notes && element("section", { className: "notes" }, element("h3", {}, heading), bullets(notes));
    const lost = offer.lost && element("p", { className: "notes" }, offer.lost);
    const main = element("div", {}, report, lost, this.form.node);
    this.body = element("div", { className: "columns" }, main, this.#aside);
    this.buttons = [
      this.#saveAsNew,
      button("Export", () => this.#run(() => this.#export())),
      button("Save", () => this.#run(() => this.#save())),
      button("Try it", () => this.#run(() => this.#try()), { className: "primary", title: "Save, and start a chat" }),
    ];
    this.#aside.replaceChildren(...diagrams(this.team));
  }

  get unsaved() {
    return this.#text() !== this.#saved;
  }

  #text() {
    return JSON.stringify(written(this.team, this.offer));
  }

  #changed() {
    this.#aside.replaceChildren(...diagrams(this.team));
    this.dialog.say(this.unsaved ? "Not saved yet." : "");
  }

  #run(action) {
    return this.dialog.attempt(async () => {
      this.form.unmark();
      let mistakes = [...slipsIn(this.team, this.offer)];
      try {
        if (!mistakes.length) return await action();
      } catch (error) {
        if (error.clash) this.#saveAsNew.hidden = false;
        if (!error.mistakes) throw error;
        mistakes = error.mistakes.map((mistake) => located(this.team, mistake));
      }
      const unplaced = this.form.mark(mistakes).map(([, , words]) => words);
      const marked = mistakes.length === 1 ? "One field needs a change." : `${mistakes.length} fields need a change.`;
      throw new Error(unplaced.join(" ") || marked);
    });
  }

  async #save({ asNew = false } = {}) {
    if (asNew) this.offer.version = null;
    this.#saveAsNew.hidden = true;
    const sent = this.#text();
    const { name, version } = this.offer;
    const saved = await post("/footwork/editor/save", { name, version, team: JSON.parse(sent) });
    // The form stays as it is, as more may have been typed meanwhile.
    Object.assign(this.offer, { name: saved.name, version: saved.version });
    this.#saved = sent;
    this.onSaved();
    this.dialog.say("Saved.");
  }

  async #try() {
    if (this.unsaved || !this.offer.version) await this.#save();
    location.assign(`/?team=${encodeURIComponent(this.offer.name)}`);
  }

  async #export() {
    const team = written(this.team, this.offer);
    const { file, leftOut } = await post("/footwork/editor/export", { name: this.offer.name, team });
    const href = URL.createObjectURL(new Blob([JSON.stringify(file, null, 2)], { type: "application/json" }));
    element("a", { href, download: `${this.team.title.trim()}.json` }).click();
    this.dialog.say(leftOut.length ? `Exported. The file does not hold ${leftOut.join(", or ")}.` : "Exported.");
  }
}
