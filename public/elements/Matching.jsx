import { useState } from "react";
import { Button } from "@/components/ui/button";

const card = /** @type {Cards["Matching"]} */ (props);

const FIXED = "fixed";
const own = (values, name) => (Object.hasOwn(values, name) ? values[name] : undefined);

// Names and values come from a file, so they are only ever drawn as text.
export default function Matching() {
  const { inputs, header, cells, question } = card;
  const proposed = inputs.map((name) => {
    const [column, value] = [header.indexOf(own(card.columns, name)), own(card.fixed, name)];
    return { source: column >= 0 ? String(column) : value === undefined ? "" : FIXED, value: value ?? "" };
  });
  const [chosen, setChosen] = useState(proposed);
  const change = (at, what) => setChosen(chosen.map((each, place) => (place === at ? { ...each, ...what } : each)));
  const unused = header.filter((_, column) => !chosen.some(({ source }) => source === String(column)));
  const open = inputs.filter((_, at) => !chosen[at].source);

  function start() {
    const said = ({ source, value }) =>
      source === FIXED ? JSON.stringify(value) : header[source].replace(/\s+/g, " ");
    const lines = inputs.map((name, at) => `${name} = ${said(chosen[at])}`);
    footwork.sendMessage("answer", { question, text: [...lines, "Start"].join("\n") });
  }

  return (
    <div className="footwork-card footwork-matching" role="group" aria-label="Columns" data-waiting="true">
      <table>
        <thead>
          <tr className="hint">
            <th scope="col">Field</th>
            <th scope="col">Column</th>
            <th scope="col">First row</th>
          </tr>
        </thead>
        <tbody>
          {inputs.map((name, at) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td>
                <select
                  aria-label={`Column for ${name}`}
                  value={chosen[at].source}
                  onChange={({ target }) => change(at, { source: target.value })}
                >
                  {!chosen[at].source && <option value="">Choose…</option>}
                  {header.map((column, place) => (
                    <option key={place} value={place}>
                      {column}
                    </option>
                  ))}
                  <option value={FIXED}>The same for all rows</option>
                </select>
              </td>
              <td>
                {chosen[at].source === FIXED ? (
                  <input
                    aria-label={`${name} for all rows`}
                    placeholder="empty"
                    value={chosen[at].value}
                    onChange={({ target }) => change(at, { value: target.value })}
                  />
                ) : (
                  chosen[at].source && (cells[chosen[at].source] || <i>empty</i>)
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {unused.length > 0 && <p className="hint">Not used: {unused.join(", ")}</p>}
      <div className="buttons">
        <Button disabled={open.length > 0} onClick={start}>
          Start
        </Button>
      </div>
      <p className="hint">
        {open.length ? `Choose a column for ${open.join(", ")}.` : "You are asked before the first row is sent."}
      </p>
    </div>
  );
}
