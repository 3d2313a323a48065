// Keeps the newest step in view until the person scrolls up. Chainlit loses track whenever a picture changes size.

let scroller = null;
let following = true;
let last = { top: 0, room: 0 };

const roomOf = (element) => element.scrollHeight - element.clientHeight;
const resizes = new ResizeObserver(() => {
  if (following) scroller.scrollTop = scroller.scrollHeight;
});

function scrolled() {
  const now = { top: scroller.scrollTop, room: roomOf(scroller) };
  if (now.room - now.top < 12) following = true;
  // A page that shrinks scrolls up too, but not by the person's wish.
  else if (last.top - now.top > Math.max(0, last.room - now.room)) following = false;
  last = now;
}

export function followNewest() {
  const found = document.querySelector(".step")?.closest(".overflow-y-auto");
  if (!found || found === scroller) return;
  scroller = found;
  following = true;
  resizes.disconnect();
  for (const each of [scroller, ...scroller.children]) resizes.observe(each);
  scroller.addEventListener("scroll", scrolled);
}
