// A new chat's address names its team, so that a reload does not put its draft before another team.
import { onMessage } from "../lib/messages.js";

let earlier = null;

onMessage("status", ({ begun, chosenTeam }) => {
  if (begun || location.pathname !== "/") return;
  const address = new URL(location.href);
  if (chosenTeam) address.searchParams.set("team", chosenTeam);
  // Not one that was never found, whose name the greeting still needs.
  else if (address.searchParams.get("team") === earlier) address.searchParams.delete("team");
  earlier = chosenTeam;
  if (address.href !== location.href) history.replaceState(history.state, "", address);
});
