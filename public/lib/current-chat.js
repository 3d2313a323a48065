/** The id of the open chat, which the address holds once anything has been said in it. */
export const currentChat = () => location.pathname.match(/^\/thread\/([\w-]+)/)?.[1] ?? null;
