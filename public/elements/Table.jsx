const card = /** @type {Cards["Table"]} */ (props);

const NUMBER = /^[-+−(]?\p{Sc}?\d[\d\s.,']*[%)\p{Sc}]?$/u;

function extent(shown, total, noun) {
  const all = `${total.toLocaleString("en")} ${noun}${total === 1 ? "" : "s"}`;
  return shown < total ? `first ${shown} of ${all}` : all;
}

// The cells come from a file, so they are only ever drawn as text.
export default function Table() {
  const { name, header, rows } = card;
  const align = header.map((_, at) => (rows.every((row) => !row[at] || NUMBER.test(row[at])) ? "number" : undefined));

  return (
    <figure className="footwork-table">
      <div role="region" aria-label={name} tabIndex={0}>
        <table>
          <thead>
            <tr>
              {header.map((cell, at) => (
                <th key={at} scope="col" className={align[at]}>
                  {cell}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, number) => (
              <tr key={number}>
                {row.map((cell, at) => (
                  <td key={at} className={align[at]} title={cell}>
                    {cell}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <figcaption>
        <bdi>{name}</bdi> · {extent(rows.length, card.total_rows, "row")},{" "}
        {extent(header.length, card.total_columns, "column")}
      </figcaption>
    </figure>
  );
}
