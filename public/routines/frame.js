// The Routines dialog's window. Its views, and those of rows and schedules, fill it through `frame`.
import { makeFrame } from "../frame.js";

export const frame = {
  ...makeFrame({
    id: "footwork-routines",
    name: "Routines",
    styles: new URL("routines.css", import.meta.url),
    home: async () => (await import("./list.js")).showRoutines(),
  }),
  /** The id of the chat behind the window, if anything has been said in it. */
  chat: () => location.pathname.match(/^\/thread\/([\w-]+)/)?.[1] ?? null,
  goToChat(chat) {
    frame.close();
    if (chat !== frame.chat()) location.assign(`/thread/${chat}`);
  },
};
