import { toast } from "sonner";
import { Button } from "@/components/ui/button";

const card = /** @type {Cards["RunActions"]} */ (props);

async function exportRun(run, format) {
  const response = await footwork.request(`/footwork/runs/${run}/export${format}`);
  if (!response?.ok)
    return toast.error((await response?.text()) ?? "Footwork did not answer; check that it is running.");
  const download = decodeURIComponent(response.headers.get("content-disposition").split("''")[1]);
  const href = URL.createObjectURL(await response.blob());
  footwork.element("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  toast.success(`Saved ${download}. Look through it before you pass it on.`);
}

// The row of buttons under an answer. Each asks a script of the page to do the work.
export default function RunActions() {
  const { chat, run } = card;

  return (
    <div className="footwork-run-actions flex flex-wrap gap-2">
      {card.canBeRoutine && (
        <Button
          variant="outline"
          size="sm"
          title="Do this chore again later, with other values and no AI model"
          onClick={() => footwork.sendMessage("save-routine", { chat, run })}
        >
          Save as routine
        </Button>
      )}
      {card.mend && (
        <Button variant="outline" size="sm" onClick={() => footwork.sendMessage("mend-routine", card.mend)}>
          {card.mend.step === undefined ? "Mend the routine" : "Point at the control"}
        </Button>
      )}
      <Button
        variant="outline"
        size="sm"
        title="Save this run as one web page to pass on"
        onClick={() => exportRun(run, "")}
      >
        Export
      </Button>
      <Button
        variant="ghost"
        size="sm"
        title="Save this run as a text file, with no pictures"
        onClick={() => exportRun(run, "?markdown")}
      >
        Export as text
      </Button>
    </div>
  );
}
