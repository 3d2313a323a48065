import { useEffect, useState } from "react";
import { Button } from "@/components/ui/button";

const card = /** @type {Cards["NextTour"]} */ (props);

/** @param {ModelGuide} guide */
function wayOn({ has_model, can_choose }) {
  if (has_model) return "Now type a chore of your own in the box below.";
  if (can_choose) return "For chores of your own, Footwork needs an AI model. The next step says how to get one.";
  return "For chores of your own, Footwork needs an AI model. Ask your admin to set one up.";
}

export default function NextTour() {
  const [guide, setGuide] = useState(/** @type {ModelGuide | null} */ (null));
  useEffect(() => {
    footwork.requestJson("/footwork/model-guide").then(({ ok, answer }) => ok && setGuide(answer));
  }, []);
  const { next, again } = card;
  const isLast = !next && !again;

  return (
    <div className="footwork-next-tour" role="group" aria-label="What next">
      {isLast && <p>That was the last tour. {guide && wayOn(guide)}</p>}
      <div className="buttons">
        {again && <Button onClick={() => sendUserMessage(again)}>Start this tour again</Button>}
        {next && (
          <Button variant={again ? "outline" : "default"} onClick={() => sendUserMessage(next.request)}>
            Next tour: {next.label}
          </Button>
        )}
        {guide?.can_choose && !guide.has_model && (
          <Button variant={isLast ? "default" : "outline"} onClick={() => footwork.sendMessage("choose-model")}>
            Set up AI for my own chores
          </Button>
        )}
      </div>
    </div>
  );
}
