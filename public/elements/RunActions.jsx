import { Button } from "@/components/ui/button";

// The row of buttons under an answer. Each asks a script of the page to do the work.
export default function RunActions() {
  const { chat, run } = props;
  const tell = (footwork) => window.postMessage({ footwork, chat, run }, location.origin);

  return (
    <div className="footwork-run-actions flex flex-wrap gap-2">
      {props.canBeRoutine && (
        <Button
          variant="outline"
          size="sm"
          title="Do this chore again later, with other values and no AI model"
          onClick={() => tell("save-routine")}
        >
          Save as routine
        </Button>
      )}
      <Button variant="outline" size="sm" title="Save this run as one file to pass on" onClick={() => tell("share")}>
        Share
      </Button>
    </div>
  );
}
