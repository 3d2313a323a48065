import { Button } from "@/components/ui/button";

// Any of the values may come from a page, so they are only ever drawn as text.
export default function Approval() {
  const decide = (decision) => () =>
    window.postMessage({ footwork: "decide", approval: props.id, decision }, location.origin);

  return (
    <div className="footwork-card" role="group" aria-label="Approval" data-waiting={!props.outcome}>
      <dl>
        <dt>Site</dt>
        <dd>{props.origin}</dd>
        <dt>Step</dt>
        <dd>{props.action}</dd>
      </dl>
      {props.values.length > 0 && (
        <dl aria-label="What would be sent" tabIndex={0}>
          {props.values.map(({ label, value }, index) => (
            <div key={index}>
              <dt>{label}</dt>
              <dd>{value || <i>empty</i>}</dd>
            </div>
          ))}
        </dl>
      )}
      {props.outcome ? (
        <p className="hint">{props.outcome}</p>
      ) : (
        <>
          <div className="buttons">
            <Button onClick={decide("approved")}>Approve</Button>
            <Button variant="outline" onClick={decide("declined")}>
              Decline
            </Button>
            {props.kind !== "address" && (
              <Button variant="outline" onClick={decide("site")}>
                Allow on this site for this task
              </Button>
            )}
          </div>
          <p className="hint">Or type what to do instead.</p>
        </>
      )}
    </div>
  );
}
