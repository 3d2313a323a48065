import { useState } from "react";
import { Button } from "@/components/ui/button";

const card = /** @type {Cards["Repair"]} */ (props);

// The changes hold words from a page, so they are only ever drawn as text.
export default function Repair() {
  const [outcome, setOutcome] = useState("");

  async function update() {
    const { answer } = await footwork.tryPost("/footwork/routines/update", { run: card.run });
    setOutcome(answer ? (answer.error ?? "updated") : "Footwork did not answer; check that it is running.");
  }

  return (
    <div className="footwork-card">
      <p>
        The page has changed, and the AI model found the way. Update <bdi>{card.routine}</bdi>, so that it needs no help
        next time?
      </p>
      <ul>
        {card.changes.map((change) => (
          <li key={change}>{change}</li>
        ))}
      </ul>
      {outcome !== "updated" && (
        <div className="buttons">
          <Button onClick={update}>Update the routine</Button>
        </div>
      )}
      <p role="status" className="hint">
        {outcome === "updated" ? "The routine is updated." : outcome || "Until you do, it stays as it is."}
      </p>
    </div>
  );
}
