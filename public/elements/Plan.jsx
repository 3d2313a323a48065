import { useState } from "react";
import { Button } from "@/components/ui/button";

const card = /** @type {Cards["Plan"]} */ (props);

// Chainlit draws this anew whenever it asks its question again, which must not lose the person's edits.
const drafts = (window.footworkPlanDrafts ??= {});

const NUMBER = /^\d+[.)](\s+|$)/;
/** @param {string[]} steps */
const numbered = (steps) => steps.map((step, at) => `${at + 1}. ${step}`).join("\n");

export default function Plan() {
  const [text, setText] = useState(drafts[card.question] ?? numbered(card.steps));
  const steps = text
    .split("\n")
    .map((line) => line.trim().replace(NUMBER, ""))
    .filter(Boolean);
  const edit = ({ target }) => setText((drafts[card.question] = target.value));
  const approve = () => footwork.sendMessage("approve-plan", { question: card.question, steps });

  return (
    <div className="footwork-card" data-waiting="true">
      <textarea
        aria-label="The plan, one step on each line"
        rows={card.steps.length + 1}
        value={text}
        onChange={edit}
      />
      <div className="buttons">
        <Button disabled={steps.length === 0} onClick={approve}>
          Approve
        </Button>
      </div>
      <p className="hint">Edit it here, one step on each line, or type what to change.</p>
    </div>
  );
}
