import { Button } from "@/components/ui/button";

const card = /** @type {Cards["Approval"]} */ (props);

const SUBJECTS = { write: "Site", address: "Site", share: "Site", network: "Site", certificate: "Site", tool: "Tool" };
const LISTS = { remember: "The memory", schedule: "The schedule", certificate: "The certificate" };
const ALLOWANCES = { site: "Allow on this site for this task", tool: "Allow this tool for this task" };

// The fold is the last thing in the card's middle, so what it opens would be out of sight.
function showOpened({ target }) {
  const body = target.parentElement;
  if (target.open) body.scrollTop += target.getBoundingClientRect().top - body.getBoundingClientRect().top;
}

// Sources.jsx has its twin, since one element cannot import from another.
/** @param {ShownValue[]} values */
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
  const decide = (decision) => () => footwork.sendMessage("decide", { approval: card.id, decision });
  const hidden = card.values.filter(({ isHidden }) => isHidden);
  const shown = card.values.filter(({ isHidden }) => !isHidden);
  const subject = SUBJECTS[card.kind] && (
    <dl>
      <dt>{SUBJECTS[card.kind]}</dt>
      <dd>{card.origin}</dd>
      <dt>{card.kind === "tool" ? "What it does" : "Step"}</dt>
      <dd>{card.action}</dd>
    </dl>
  );
  // The header names the site and the step already, and a phone has room for only a few rows.
  const valuesLead = card.kind === "write" && card.headline;

  return (
    <div className="footwork-card footwork-approval" role="group" aria-label="Approval" data-waiting={!card.outcome}>
      {card.headline && (
        <header>
          <h4 dir="auto">{card.headline}</h4>
          {!card.outcome && <p>{card.question}</p>}
        </header>
      )}
      <div className="body" role="group" aria-label="What this is about" tabIndex={0}>
        {card.warning && <p className="warning">{card.warning}</p>}
        {hidden.length > 0 && Values(hidden, "What would be sent unseen")}
        {!valuesLead && subject}
        {shown.length > 0 && Values(shown, LISTS[card.kind] ?? "What would be sent")}
        {valuesLead && subject}
        {card.teamSays && (
          <p className="team-says">
            <span className="hint">{card.teamSays.label}:</span> <q dir="auto">{card.teamSays.text}</q>
          </p>
        )}
        {card.code.map((code, index) => (
          <details key={index} open={["host_code", "shared_code"].includes(card.kind) && !card.outcome}>
            <summary>The code</summary>
            <pre>{code}</pre>
          </details>
        ))}
        {card.details.length > 0 && (
          <details onToggle={showOpened}>
            <summary>Technical details</summary>
            {Values(card.details, "Technical details")}
          </details>
        )}
      </div>
      {card.outcome ? (
        <p className="hint">{card.outcome}</p>
      ) : (
        <footer>
          {card.reminder && (
            <p className="warning" role="alert">
              {card.reminder}
            </p>
          )}
          <div className="buttons">
            <Button onClick={decide("approved")}>Approve</Button>
            <Button variant="outline" onClick={decide("declined")}>
              Decline
            </Button>
            {card.allowance && (
              <Button variant="outline" className="wider" onClick={decide("site")}>
                {ALLOWANCES[card.allowance]}
              </Button>
            )}
            {card.harmless && (
              <Button variant="outline" className="wider" onClick={decide("harmless")}>
                {card.harmless}
              </Button>
            )}
          </div>
          {!card.reminder && (
            <p className="hint">
              {card.takesCorrections ? "Or type what to do instead." : "If a value is wrong, press Decline."}
            </p>
          )}
        </footer>
      )}
    </div>
  );
}
