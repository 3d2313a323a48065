import { Button } from "@/components/ui/button";

const SUBJECTS = { write: "Site", address: "Site", share: "Site", network: "Site", tool: "Tool" };
const LISTS = { remember: "The memory", schedule: "The schedule" };
const ALLOWANCES = { site: "Allow on this site for this task", tool: "Allow this tool for this task" };

// Any of the values may come from a page, so they are only ever drawn as text.
export default function Approval() {
  const decide = (decision) => () =>
    window.postMessage({ footwork: "decide", approval: props.id, decision }, location.origin);

  return (
    <div className="footwork-card" role="group" aria-label="Approval" data-waiting={!props.outcome}>
      {props.warning && <p className="warning">{props.warning}</p>}
      {SUBJECTS[props.kind] && (
        <dl>
          <dt>{SUBJECTS[props.kind]}</dt>
          <dd>{props.origin}</dd>
          <dt>{props.kind === "tool" ? "What it does" : "Step"}</dt>
          <dd>{props.action}</dd>
        </dl>
      )}
      {props.values.length > 0 && (
        <dl aria-label={LISTS[props.kind] ?? "What would be sent"} tabIndex={0}>
          {props.values.map(({ label, value }, index) => (
            <div key={index}>
              <dt>{label}</dt>
              <dd>{value || <i>empty</i>}</dd>
            </div>
          ))}
        </dl>
      )}
      {props.code.map((code, index) => (
        <details key={index} open={props.kind === "host_code" && !props.outcome}>
          <summary>The code</summary>
          <pre>{code}</pre>
        </details>
      ))}
      {props.outcome ? (
        <p className="hint">{props.outcome}</p>
      ) : (
        <>
          <div className="buttons">
            <Button onClick={decide("approved")}>Approve</Button>
            <Button variant="outline" onClick={decide("declined")}>
              Decline
            </Button>
            {props.allowance && (
              <Button variant="outline" onClick={decide("site")}>
                {ALLOWANCES[props.allowance]}
              </Button>
            )}
          </div>
          <p className="hint">Or type what to do instead.</p>
        </>
      )}
    </div>
  );
}
