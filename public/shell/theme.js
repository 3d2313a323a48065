// Sets the theme before anything is drawn. Chainlit does that only once it has started, and would open light.
{
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const follow = () => {
    // Chainlit's settings cannot make the system's theme the default.
    const chosen = (localStorage["vite-ui-theme"] ??= "system");
    const name = chosen === "dark" || (chosen !== "light" && dark.matches) ? "dark" : "light";
    const root = document.documentElement;
    root.classList.remove(name === "dark" ? "light" : "dark");
    root.classList.add(name);
    for (const [variable, value] of Object.entries(window.theme?.[name] ?? {})) root.style.setProperty(variable, value);
  };
  follow();
  dark.addEventListener("change", follow);
}
