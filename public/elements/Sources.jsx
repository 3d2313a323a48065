const isWebAddress = (url) => /^https?:\/\//i.test(url);
const siteOf = (url) => (isWebAddress(url) ? url.split("/")[2].replace(/^.*@|^www\./, "") : url);
const when = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

function Found({ source }) {
  const picture = source.picture && props.pictures + source.picture;
  return (
    <details>
      <summary>
        <q dir="auto">{source.text}</q>
        <small>
          <span className="found">The page said so</span> · <bdi>{siteOf(source.url)}</bdi> ·{" "}
          <span className="opens">See where</span>
        </small>
      </summary>
      <figure>
        {picture && (
          <a href={picture} target="_blank" rel="noreferrer" title="Open at full size">
            <img src={picture} loading="lazy" alt="The quote, highlighted where it stood" />
          </a>
        )}
        <figcaption>
          {source.caption} {source.read_at && `Read on ${when(source.read_at)}, from `}
          {isWebAddress(source.url) ? (
            <a href={source.url} target="_blank" rel="noreferrer">
              {source.url}
            </a>
          ) : (
            <bdi>{source.url}</bdi>
          )}
        </figcaption>
      </figure>
    </details>
  );
}

function Missing({ source }) {
  return (
    <div>
      <q dir="auto">{source.text}</q>
      <small>
        <span className="missing">⚠ not found on the page</span> · <bdi>{source.url}</bdi>
      </small>
    </div>
  );
}

// Pages and models wrote all of this, so it is only ever drawn as text.
export default function Sources() {
  const { sources, replies, unseen_links: unseen } = props;
  return (
    <div className="footwork-sources">
      {replies.length > 0 && (
        <section aria-label="What the site replied">
          <h4>What the site replied</h4>
          {replies.map((reply, at) => (
            <div key={at} className="reply">
              {reply.text ? <q dir="auto">{reply.text}</q> : "The page showed nothing new."}
              <small>
                <bdi>{siteOf(reply.url)}</bdi> · after the step <bdi>{reply.action}</bdi>
              </small>
            </div>
          ))}
        </section>
      )}
      {sources.length > 0 && (
        <section aria-label="Sources">
          <h4>Sources</h4>
          <ol>
            {sources.map((source, at) => (
              <li key={at}>
                <span className="number">{at + 1}</span>
                {source.found ? Found({ source }) : Missing({ source })}
              </li>
            ))}
          </ol>
          <small>A match shows that the page said so, not that it is true.</small>
        </section>
      )}
      {unseen.length > 0 && (
        <section aria-label="Links that were never seen">
          <h4>Links that were never seen, and may not exist</h4>
          {unseen.map((link) => (
            <small key={link}>{link}</small>
          ))}
        </section>
      )}
    </div>
  );
}
