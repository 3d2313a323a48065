// A colleague's chat, to read only. It follows the chat as that goes on, and empties itself when it is taken back.
import { currentChat } from "../lib/current-chat.js";
import { element, setText } from "../lib/dom.js";
import { NO_ANSWER, request, tryPost } from "../lib/requests.js";

const SECONDS_BETWEEN_LOOKS = 1;
const chat = currentChat();
const heading = document.querySelector("h1");
const [whose, about, runs, problem] = ["whose", "about", "runs", "problem"].map((id) => document.getElementById(id));
/** @type {string[]} */
let drawn = [];
let seen = null;
let trouble = "";

const theme = localStorage.getItem("vite-ui-theme");
if (theme === "light" || theme === "dark") document.documentElement.classList.add(theme);

// Only a script can add the page's key to a request, so pictures and files are fetched here.
/** @type {Map<string, Promise<string>>} */
const pictures = new Map();
const inView = new IntersectionObserver(
  (changes) => {
    for (const { target, isIntersecting } of changes) if (isIntersecting) showPicture(target);
  },
  { rootMargin: "1500px" },
);

async function fetchPicture(name) {
  const response = await request(`/footwork/shared/${chat}/pictures/${name}`);
  if (response?.ok) return URL.createObjectURL(await response.blob());
  pictures.delete(name);
  return "";
}

async function showPicture(image) {
  inView.unobserve(image);
  const name = image.dataset.picture;
  if (!pictures.has(name)) pictures.set(name, fetchPicture(name));
  const address = await pictures.get(name);
  if (address) image.src = address;
}

async function download({ file, name }) {
  const response = await request(`/footwork/shared/${chat}/files/${file}`);
  if (!response?.ok) return setText(problem, (await response?.json().catch(() => null))?.error ?? NO_ANSWER);
  setText(problem, "");
  const href = URL.createObjectURL(await response.blob());
  element("a", { href, download: name.split("/").pop() }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

runs.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLButtonElement) download({ file: target.dataset.file, name: target.dataset.name });
});

/** The server has made all that a page, a model or a person wrote into text. */
function draw(/** @type {string[]} */ fresh) {
  for (const [place, html] of fresh.entries()) {
    if (html === drawn[place]) continue;
    const section = runs.children[place] ?? runs.appendChild(element("section"));
    const before = [...section.querySelectorAll("details")];
    const focused = before.findIndex((each) => each.firstElementChild === document.activeElement);
    section.innerHTML = html;
    for (const [number, each] of section.querySelectorAll("details").entries()) {
      each.open = before[number]?.open;
      if (number === focused) each.querySelector("summary").focus({ preventScroll: true });
    }
    for (const each of section.querySelectorAll("time"))
      each.textContent = new Date(each.getAttribute("datetime")).toLocaleString([], {
        dateStyle: "medium",
        timeStyle: "short",
      });
    for (const each of section.querySelectorAll("pre, table")) each.setAttribute("tabindex", "0");
    for (const each of section.querySelectorAll("img")) inView.observe(each);
  }
  drawn = fresh;
}

function introduce(title, mark, words) {
  setText(heading, title);
  setText(whose, mark);
  setText(about, words);
  document.title = `${title} · Footwork`;
}

function empty(title, words) {
  introduce(title, "", words);
  runs.replaceChildren();
  for (const each of pictures.values()) each.then(URL.revokeObjectURL);
  pictures.clear();
  drawn = [];
  seen = null;
}

async function look() {
  const { ok, status, answer } = await tryPost("/footwork/shared/read", { chat, seen });
  const isOver = answer?.ended || status === 401;
  if (isOver) empty("This chat cannot be shown", answer?.error ?? "");
  else if (ok && answer) {
    const words = `You can read this chat, and only ${answer.by} can go on with it. New messages appear here.`;
    introduce(answer.title, `Shared by ${answer.by} · Read only`, words);
    if (answer.runs) draw(answer.runs);
    seen = answer.progress;
  }
  const now = isOver || (ok && answer) ? "" : (answer?.error ?? NO_ANSWER);
  if (now !== trouble) setText(problem, (trouble = now));
  setTimeout(look, SECONDS_BETWEEN_LOOKS * 1000);
}

look();
