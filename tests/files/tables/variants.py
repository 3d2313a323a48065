"""One table of orders, and the many ways in which people and programs save it."""

import csv
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from io import BytesIO, StringIO

from hypothesis import strategies as st
from openpyxl import Workbook

# A header and customers in each script, with the encodings that can hold them.
SCRIPTS = {
    "cp1252": (["Kunde", "Postleitzahl", "Datum", "Stück", "Beträge für März"], ["Müller, Jürgen", "Größe & Söhne"]),
    "cp1251": (["Покупатель", "Индекс", "Дата заказа", "Количество", "Стоимость"], ["Иванов, Пётр", "Москва"]),
    "cp932": (["お客様の名前", "郵便番号", "注文した日", "数量", "金額"], ["山田, 太郎", "東京の会社"]),
    "ascii": (["Customer", "Post code", "Ordered", "Units", "Amount, net"], ["Smith, Jo", "Acme"]),
}
AWKWARD = ["NA", "null", 'The "Best" Shop', "two\nlines", "a;b", "=1+1", "Total Oil", "'); import os #", "12 Monkeys"]


@dataclass
class Variant:
    script: str
    orders: list
    columns: list
    separator: str
    decimal: str
    group: str
    unit: str
    date_format: str
    encoding: str
    line_end: str
    quoting: int
    declares_separator: bool
    titles: list
    gaps: set
    empty_columns: set
    trailing: int
    is_padded: bool
    has_totals: bool
    has_note: bool

    @property
    def header(self):
        return [SCRIPTS[self.script][0][column] for column in self.columns]

    @property
    def expected(self):
        return [[order[column] for column in self.columns] for order in self.orders]

    def written(self, value):
        if isinstance(value, float):
            return f"{value:,.2f}".translate({ord(","): self.group, ord("."): self.decimal}) + self.unit
        return value.strftime(self.date_format) if isinstance(value, date) else str(value)

    def grid(self, write):
        """The rows of the file, and the numbers of those that are data."""
        rows, numbers = [*([] if len(self.columns) == 1 else self.titles), self.header], []
        for index, order in enumerate(self.expected):
            rows += [[]] * (index in self.gaps) + [list(map(write, order))]
            numbers.append(len(rows))
        if self.has_totals and self.columns[0] == 0 and self.columns[-1] == 4:
            rows.append(["Total", *[""] * (len(self.columns) - 2), write(sum(order[4] for order in self.orders))])
        if self.has_note and len(self.columns) > 1:
            rows += [[], ["Exported by Shop 3, all prices net"]]
        width = len(self.columns)
        for index, row in enumerate(rows):
            if len(row) == width or self.is_padded:
                row = rows[index] = [*row, *[""] * (width - len(row) + self.trailing)]
                for position in self.empty_columns:
                    row.insert(min(position, width), "")
        return rows, numbers

    def as_text(self):
        rows, numbers = self.grid(self.written)
        text = StringIO()
        text.write(f"sep={self.separator}{self.line_end}" * self.declares_separator)
        for row in rows:
            line = StringIO()
            csv.writer(line, delimiter=self.separator, quoting=self.quoting).writerow(row)
            text.write(line.getvalue().removesuffix("\r\n") + self.line_end)
        encoding = self.script if self.encoding == "code page" else self.encoding
        return text.getvalue().encode(encoding), [number + self.declares_separator for number in numbers]

    def as_workbook(self):
        """Some numbers and dates are stored as such and some as text, as after pasting."""
        rows, numbers = self.grid(lambda value: value)
        book = Workbook()
        for number, row in enumerate(rows, 1):
            for position, value in enumerate(row, 1):
                if value != "":
                    as_text = isinstance(value, str) or (self.is_padded and number % 2) or number == numbers[0]
                    cell = book.active.cell(number, position, self.written(value) if as_text else value)
                    cell.data_type = "s" if as_text else cell.data_type
        saved = BytesIO()
        book.save(saved)
        return saved.getvalue(), numbers


@st.composite
def variants(draw):
    script = draw(st.sampled_from(list(SCRIPTS)))
    customers = SCRIPTS[script][1]
    order = st.tuples(
        st.sampled_from(customers + AWKWARD),
        st.integers(0, 99999).map("{:05}".format),
        st.integers(0, 700).map(lambda days: datetime(2025, 1, 1) + timedelta(days)),
        st.integers(1, 500),
        st.integers(-(10**6), 10**9).map(lambda cents: cents / 100),
    )
    # The first leaves no doubt about the zeros or the order of the date.
    orders = [(customers[1], "01067", datetime(2026, 3, 24), 3, 1234.5), *draw(st.lists(order, min_size=2, max_size=8))]
    decimal = draw(st.sampled_from(".,"))
    columns = draw(st.sampled_from([[0, 1, 2, 3, 4], [0, 1, 2, 3, 4], [0, 4], [2, 3, 4], [0, 2, 4], [0], [4]]))
    # A few words are too little to tell a code page by.
    encodings = ["utf-8", "utf-8-sig", "utf-16", *["code page"] * (len(columns) == 5)]
    encoding = draw(st.sampled_from(encodings))
    # A code page with a lone CR is taken for an old Mac's.
    line_ends = ["\n", "\r\n", *["\r"] * (encoding != "code page")]
    return Variant(
        script,
        orders,
        columns,
        separator=draw(st.sampled_from(",;\t|")),
        decimal=decimal,
        group=draw(st.sampled_from(["", "," if decimal == "." else ".", " ", "'"])),
        unit=draw(st.sampled_from(["", "", " EUR"])),
        date_format=draw(st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d/%m/%y", "%Y/%m/%d %H:%M"])),
        encoding=encoding,
        line_end=draw(st.sampled_from(line_ends)),
        quoting=draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
        declares_separator=draw(st.booleans()),
        titles=draw(
            st.sampled_from(
                [
                    [],
                    [[]],
                    [["Orders, 2026"]],
                    [["Orders"], ["By Jo"], []],
                    [["Account", "4711"], ["Shop", "North"], []],
                ]
            )
        ),
        gaps=draw(st.sets(st.integers(0, 4), max_size=2)),
        empty_columns=draw(st.sets(st.integers(0, 3), max_size=2)),
        trailing=draw(st.integers(0, 2)),
        is_padded=draw(st.booleans()),
        has_totals=draw(st.booleans()),
        has_note=draw(st.booleans()),
    )
