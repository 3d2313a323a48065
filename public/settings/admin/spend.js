// The page of budgets and spend: by month, by person, and the prices of models that tell none.
import { choice, text } from "../../dialogs/fields.js";
import { element, hint } from "../../lib/dom.js";
import { bar, dollars, monthChart, monthName, monthsUpTo } from "./chart.js";
import { action, ask, csvButton, heading, mark, note, page, paragraph, row, rows, showForm } from "./parts.js";

const EVERYBODY = "*";
const limit = (budget) => (budget === null ? "No limit" : `${dollars(budget)} a month`);
const total = (spent) => spent.reduce((sum, each) => sum + each.dollars, 0);

/** @param {PagedDialog} dialog */
export async function show(dialog, news = "") {
  const figures = await ask("spend");
  const content = page(
    ...guessed(figures),
    ...byMonth(figures),
    ...(figures.hasAccounts ? byPerson(figures) : []),
    ...budgets(dialog, figures),
    ...prices(dialog, figures),
    hint("These are Footwork's own figures, in US dollars. Your AI provider's bill says what you owe."),
  );
  dialog.show("Budgets and spend", content, [csvButton(dialog, "spend", "spend.csv")]);
  dialog.say(news);
}

function guessed({ prices }) {
  const models = prices.filter(({ price }) => !price).map(({ model }) => model);
  const words = `These figures are partly a high guess, since no price is known for ${models.join(", ")}.`;
  return models.length ? [note(`${words} Set it under Prices, below.`)] : [];
}

function byMonth({ month: now, people, spent }) {
  const picked = { user: EVERYBODY };
  const place = element("div");
  const draw = () => {
    const theirs = spent.filter((each) => [EVERYBODY, each.user].includes(picked.user));
    const amountIn = (month) => total(theirs.filter((each) => each.month === month));
    place.replaceChildren(
      paragraph(element("strong", {}, dollars(amountIn(now))), ` so far in ${monthName(now)}`),
      monthChart(monthsUpTo(now).map((month) => ({ month, amount: amountIn(month) }))),
    );
  };
  draw();
  const options = { [EVERYBODY]: "Everybody", ...Object.fromEntries(people.map((each) => [each.id, each.name])) };
  return [titled("By month", people.length > 1 && choice(picked, "user", "Person", options, "", draw)), place];
}

function byPerson({ month: now, people, spent }) {
  const picked = { month: now };
  const body = element("tbody");
  const draw = () => {
    const amountOf = ({ id }) => total(spent.filter((each) => each.month === picked.month && each.user === id));
    const listed = people
      .map((each) => ({ ...each, amount: amountOf(each) }))
      .filter((each) => each.isActive || each.amount);
    listed.sort((one, other) => other.amount - one.amount);
    const line = ({ name, amount, budget, isActive }) => {
      const isUsedUp = isActive && picked.month === now && budget !== null && amount >= budget;
      return element(
        "tr",
        {},
        element("th", { scope: "row" }, name, isUsedUp && mark("Budget used up")),
        element("td", {}, element("div", {}, element("span", {}, dollars(amount)), bar(amount, listed[0].amount))),
      );
    };
    body.replaceChildren(...listed.map(line));
  };
  draw();
  const months = [...new Set([now, ...spent.map((each) => each.month)])].sort().reverse();
  const options = Object.fromEntries(months.map((each) => [each, monthName(each)]));
  return [
    titled("By person", choice(picked, "month", "Month", options, "", draw)),
    element("table", { className: "people", ariaLabel: "Spend by person" }, body),
  ];
}

const titled = (words, control) => element("div", { className: "titled" }, heading(words), control);

function budgets(dialog, { budget, hasAccounts, people }) {
  const entry = (person, about) =>
    row(
      [person.name],
      about,
      action(dialog, "Change budget", () => changeBudget(dialog, person), { subject: person.name }),
    );
  const own = (person) => entry(person, limit(person.budget) + (person.hasOwnBudget ? "" : ", as for each person"));
  return [
    heading("Budgets"),
    hint("At the budget, work pauses until it is raised or the month ends. A run can go over by one call to the AI."),
    rows([
      entry({ id: null, name: hasAccounts ? "Each person" : "You", budget }, limit(budget)),
      ...people.filter((each) => each.isActive).map(own),
    ]),
  ];
}

function changeBudget(dialog, { id, name, budget, hasOwnBudget = true }) {
  const values = { kind: "amount", amount: hasOwnBudget ? String(budget ?? "") : "" };
  const amount = text(values, "amount", "Dollars a month", { inputMode: "decimal", about: "Such as 20 or 7.50." });
  const kinds = {
    amount: "An amount",
    none: "No limit",
    ...(id !== null && { default: "The same as for each person" }),
  };
  showForm(dialog, {
    title: `Budget for ${id === null ? name.toLowerCase() : name}`,
    fields: [choice(values, "kind", "Budget", kinds, "", () => (amount.hidden = values.kind !== "amount")), amount],
    words: "Save",
    back: () => show(dialog),
    async send() {
      if (values.kind === "amount" && !values.amount.trim()) throw new Error("Type an amount, or pick No limit.");
      const saved = await ask("spend/budget", {
        user: id,
        dollars: values.kind === "amount" ? values.amount : values.kind,
      });
      await show(dialog, `Saved. ${name}: ${limit(saved.budget).toLowerCase()}.`);
    },
  });
  amount.querySelector("input").focus();
}

function prices(dialog, { prices, standIn }) {
  if (!prices.length) return [];
  const inWords = ({ input, output }) => `$${input} for a million tokens read, and $${output} for a million written.`;
  const entry = ({ model, price }) =>
    row(
      [model, !price && mark("Price unknown")],
      price ? inWords(price) : `Counted at a high guess: ${inWords(standIn)}`,
      action(dialog, "Set price", () => changePrice(dialog, model, price), { subject: model }),
    );
  return [
    heading("Prices"),
    hint("Footwork has no price list for these models, so it goes by what you set."),
    rows(prices.map(entry)),
  ];
}

function changePrice(dialog, model, price) {
  const values = { model, reading: String(price?.input ?? ""), writing: String(price?.output ?? "") };
  const amount = { inputMode: "decimal", required: true };
  showForm(dialog, {
    title: `Price of ${model}`,
    fields: [
      paragraph(
        "Copy these from your provider's price list, or type 0 for a model that is free. " +
          "A token is about three quarters of a word. Earlier calls are counted at this price too.",
      ),
      text(values, "reading", "Dollars for a million input tokens", amount),
      text(values, "writing", "Dollars for a million output tokens", amount),
    ],
    words: "Save",
    back: () => show(dialog),
    async send() {
      await ask("spend/price", values);
      await show(dialog, `Saved the price of ${model}.`);
    },
  });
}
