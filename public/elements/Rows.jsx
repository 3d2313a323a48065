const PARTS = ["done", "failed", "unknown", "skipped"];

// The problems quote files and pages, so they are only ever drawn as text.
export default function Rows() {
  const { total, words, timeLeft, problems } = props;
  const handled = PARTS.reduce((sum, part) => sum + props[part], 0);
  const more = props.failed + props.unknown - problems.length;

  return (
    <div className="footwork-card footwork-rows" role="group" aria-label="Progress">
      <div className="bar" role="progressbar" aria-label="Rows" aria-valuemax={total} aria-valuenow={handled}>
        {PARTS.map((part) => (
          <span key={part} className={part} style={{ width: `${(100 * props[part]) / total}%` }} />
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
