const card = /** @type {Cards["Rows"]} */ (props);

const PARTS = ["done", "failed", "unknown", "skipped"];

// The problems quote files and pages, so they are only ever drawn as text.
export default function Rows() {
  const { total, words, timeLeft, problems } = card;
  const handled = PARTS.reduce((sum, part) => sum + card[part], 0);
  const more = card.failed + card.unknown - problems.length;

  return (
    <div className="footwork-card footwork-rows" role="group" aria-label="Progress">
      <div className="bar" role="progressbar" aria-label="Rows" aria-valuemax={total} aria-valuenow={handled}>
        {PARTS.map((part) => (
          <span key={part} className={part} style={{ width: `${(100 * card[part]) / total}%` }} />
        ))}
      </div>
      <p>
        {words}
        {timeLeft && <span className="hint"> · about {timeLeft} left</span>}
      </p>
      {problems.length > 0 && (
        <ul className="hint">
          {problems.map((problem, index) => (
            <li key={index}>{problem}</li>
          ))}
          {more > 0 && <li>The sheet will name {more} more.</li>}
        </ul>
      )}
    </div>
  );
}
