import { Button } from "@/components/ui/button";

const SUBJECTS = { write: "Site", address: "Site", share: "Site", network: "Site", tool: "Tool" };
const LISTS = { remember: "The memory", schedule: "The schedule" };
const ALLOWANCES = { site: "Allow on this site for this task", tool: "Allow this tool for this task" };

// The fold is the last thing in the card's middle, so what it opens would be out of sight.
function showOpened({ target }) {
  const body = target.parentElement;
  if (target.open) body.scrollTop += target.getBoundingClientRect().top - body.getBoundingClientRect().top;
}

// Sources.jsx has its twin, since one element cannot import from another.
function Values(values, label) {
  return (
    <dl className="footwork-values" aria-label={label}>
      {values.map(({ label, sides, remark, isHidden, hasLines }, index) => (
        <div key={index} data-hidden={isHidden}>
          <dt>{label}</dt>
          <dd data-lines={hasLines}>
            {sides.map(([word, text]) => (
              <span key={word} data-side={word}>
                {word && <small>{word} </small>}
                <bdi>{text || <i>empty</i>}</bdi>
              </span>
            ))}
            {remark && <small className="remark">{remark}</small>}
          </dd>
        </div>
      ))}
    </dl>
  );
}

// Any of the values may come from a page, so they are only ever drawn as text.
export default function Approval() {
  const decide = (decision) => () =>
    footwork.sendMessage("decide", { approval: props.id, decision });
  const hidden = props.values.filter(({ isHidden }) => isHidden);
  const shown = props.values.filter(({ isHidden }) => !isHidden);

  return (
    <div className="footwork-card footwork-approval" role="group" aria-label="Approval" data-waiting={!props.outcome}>
      {props.headline && (
        <header>
          <h4 dir="auto">{props.headline}</h4>
          {!props.outcome && <p>{props.question}</p>}
        </header>
      )}
      <div className="body" role="group" aria-label="What this is about" tabIndex={0}>
        {props.warning && <p className="warning">{props.warning}</p>}
        {hidden.length > 0 && Values(hidden, "What would be sent unseen")}
        {SUBJECTS[props.kind] && (
          <dl>
            <dt>{SUBJECTS[props.kind]}</dt>
            <dd>{props.origin}</dd>
            <dt>{props.kind === "tool" ? "What it does" : "Step"}</dt>
            <dd>{props.action}</dd>
          </dl>
        )}
        {shown.length > 0 && Values(shown, LISTS[props.kind] ?? "What would be sent")}
        {props.teamSays && (
          <p className="team-says">
            <span className="hint">{props.teamSays.label}:</span> <q dir="auto">{props.teamSays.text}</q>
          </p>
        )}
        {props.code.map((code, index) => (
          <details key={index} open={props.kind === "host_code" && !props.outcome}>
            <summary>The code</summary>
            <pre>{code}</pre>
          </details>
        ))}
        {props.details.length > 0 && (
          <details onToggle={showOpened}>
            <summary>Technical details</summary>
            {Values(props.details, "Technical details")}
          </details>
        )}
      </div>
      {props.outcome ? (
        <p className="hint">{props.outcome}</p>
      ) : (
        <footer>
          {props.reminder && (
            <p className="warning" role="alert">
              {props.reminder}
            </p>
          )}
          <div className="buttons">
            <Button onClick={decide("approved")}>Approve</Button>
            <Button variant="outline" onClick={decide("declined")}>
              Decline
            </Button>
            {props.allowance && (
              <Button variant="outline" className="wider" onClick={decide("site")}>
                {ALLOWANCES[props.allowance]}
              </Button>
            )}
            {props.harmless && (
              <Button variant="outline" className="wider" onClick={decide("harmless")}>
                {props.harmless}
              </Button>
            )}
          </div>
          {!props.reminder && <p className="hint">Or type what to do instead.</p>}
        </footer>
      )}
    </div>
  );
}
