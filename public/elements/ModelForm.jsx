import { useEffect, useId, useRef, useState } from "react";
import { Button } from "@/components/ui/button";

const card = /** @type {Cards["ModelForm"]} */ (props);

const post = (path, values) => footwork.post(path, values, footwork.NO_ANSWER);

function Field({ label, hint = null, control }) {
  const id = useId();
  return (
    <div>
      <label htmlFor={id}>{label}</label>
      {control(id)}
      {hint && <p className="hint">{hint}</p>}
    </div>
  );
}

/** @param {{ names: string[], onUse: () => void, disabled: boolean }} props */
function FoundOllama({ names, onUse, disabled }) {
  if (!names.length) {
    return (
      <p className="found">Ollama is running, but has no model yet. Download one in Ollama, and it is offered here.</p>
    );
  }
  const more = names.length > 3 ? ` and ${names.length - 3} more` : "";
  return (
    <div className="found">
      <p>
        Ollama is running, with {names.slice(0, 3).join(", ")}
        {more}. It is free and needs no key.
      </p>
      <Button type="button" variant="outline" disabled={disabled} onClick={onUse}>
        Use Ollama
      </Button>
    </div>
  );
}

export default function ModelForm() {
  const [providers, setProviders] = useState(/** @type {Provider[]} */ ([]));
  const [choice, setChoice] = useState({ provider: "", key: "", address: "", model: "" });
  const [saved, setSaved] = useState(/** @type {SavedModel | null} */ (null));
  const [names, setNames] = useState(null);
  const [guide, setGuide] = useState(/** @type {ModelGuide | null} */ (null));
  const [ollama, setOllama] = useState(/** @type {{ names: string[] } | null} */ (null));
  const [isCancelled, setCancelled] = useState(false);
  const [status, setStatus] = useState(/** @type {FormStatus} */ ({}));
  const form = useRef(/** @type {HTMLFormElement} */ (null));
  const hasMovedOn = useRef(false);
  const provider = providers.find((each) => each.id === choice.provider);

  /**
   * @param {Provider} next
   * @param {SavedModel | null} before
   */
  function pick(next, before) {
    const blank = { address: next.needs_address ? next.default_address : "", model: "" };
    const { address, model } = before?.provider === next.id ? before : blank;
    // A key typed for one provider must never be sent to another.
    const picked = { provider: next.id, key: "", address, model };
    setChoice(picked);
    setNames(null);
    setStatus({});
    return picked;
  }

  useEffect(() => {
    footwork.requestJson("/footwork/ollama").then(({ ok, answer }) => ok && setOllama(answer));
    const asked = ["providers", "model", "model-guide"].map((path) => footwork.requestJson(`/footwork/${path}`));
    Promise.all(asked).then(async ([{ answer: all }, { ok, answer: before }, { answer: words }]) => {
      // Opening on the first provider in place of theirs would invite a key for the wrong company.
      if (!all || !ok || !words) return;
      setGuide(words);
      setProviders(all);
      setSaved(before);
      const next = all.find((each) => each.id === before?.provider) ?? all[0];
      const picked = pick(next, before);
      if (!before || (next.needs_key && !before.has_key)) return;
      setNames([before.model]);
      const list = await post("/footwork/models", picked).catch(() => ({ names: [] }));
      if (hasMovedOn.current) return;
      setNames(list.names.length ? [...new Set([before.model, ...list.names])] : []);
    });
  }, []);

  useEffect(() => {
    form.current?.scrollIntoView({ block: "nearest" });
    // Disabling the fields for a check takes the focus out of the form.
    if (status.error) form.current?.querySelector("input[type=password]").focus();
    // On a small screen the form is taller than the chat.
    if (status.error || names) form.current?.querySelector(".buttons").scrollIntoView({ block: "nearest" });
  }, [provider, names, status, ollama]);

  const bind = (field) => ({
    value: choice[field],
    disabled: status.busy,
    onChange: ({ target }) => {
      setChoice({ ...choice, [field]: target.value });
      if (field === "model") return;
      hasMovedOn.current = true;
      setNames(null);
    },
  });

  /** @param {React.FormEvent} event */
  async function submit(event) {
    event.preventDefault();
    hasMovedOn.current = true;
    setStatus({ busy: true });
    try {
      if (names === null) {
        const list = await post("/footwork/models", choice);
        setNames(list.names);
        setChoice({ ...choice, model: list.suggested || list.names[0] || "" });
        setStatus({});
      } else {
        await post("/footwork/model", choice);
        setChoice({ ...choice, key: "" });
        setStatus({ saved: true });
        footwork.sendMessage("model-saved");
      }
    } catch (error) {
      setStatus({ error: error.message });
    }
  }

  function cancel() {
    setCancelled(true);
    footwork.sendMessage("model-cancelled");
    document.getElementById("chat-input")?.focus();
  }

  if (status.saved) return <p role="status">Saved. Footwork now uses {choice.model}.</p>;
  if (!provider || isCancelled) return null;

  const isAsSaved = saved?.provider === provider.id;
  const keepsKey = isAsSaved && saved.has_key && saved.address === choice.address;
  // The person must see where a key would go, whenever that is not the provider's own address.
  const showsAddress = provider.needs_address || (isAsSaved && ![provider.default_address, ""].includes(saved.address));
  const keyHint = `${keepsKey ? "Leave this empty to keep the saved key. " : ""}It is stored encrypted, and sent only to this provider.`;
  // Why the form came up stays beside its button, until the person changes something.
  const problem = status.error || (!hasMovedOn.current && !status.busy && card.problem);
  const noList = `No list of models came back${showsAddress ? ", which may mean that the address is wrong" : ""}. You can type the name of the model or deployment.`;
  const options = (entries) =>
    entries.map(([value, label]) => (
      <option key={value} value={value}>
        {label}
      </option>
    ));
  const pickProvider = ({ target }) => {
    hasMovedOn.current = true;
    const next = providers.find((each) => each.id === target.value);
    pick(next, saved);
  };
  const pickOllama = () => {
    hasMovedOn.current = true;
    const next = providers.find((each) => each.id === "ollama");
    setChoice({ ...pick(next, null), model: ollama.names[0] });
    setNames(ollama.names);
  };

  return (
    <form ref={form} className="footwork-form footwork-model-form" aria-label="Set up AI" onSubmit={submit}>
      {!saved && provider.needs_key && <p>{guide.introduction}</p>}
      {ollama && !(provider.id === "ollama" && names?.length) && (
        <FoundOllama names={ollama.names} onUse={pickOllama} disabled={status.busy} />
      )}
      <Field
        label="Provider"
        hint={saved || !provider.default_model ? null : guide.choosing}
        control={(id) => (
          <select id={id} autoFocus value={provider.id} disabled={status.busy} onChange={pickProvider}>
            {options(providers.map((each) => [each.id, each.label]))}
          </select>
        )}
      />
      {!keepsKey && (
        <p>
          {provider.key_page && (
            <>
              <a href={provider.key_page} target="_blank" rel="noreferrer">
                Get a key from {provider.label}
              </a>
              .{" "}
            </>
          )}
          {provider.advice}
        </p>
      )}
      {showsAddress && (
        <Field label="Address" control={(id) => <input id={id} required spellCheck={false} {...bind("address")} />} />
      )}
      <Field
        label={provider.needs_key ? "API key" : "API key (if it needs one)"}
        hint={keyHint}
        control={(id) => (
          <input
            id={id}
            type="password"
            autoComplete="off"
            placeholder={keepsKey ? "Saved" : ""}
            required={provider.needs_key && !keepsKey}
            {...bind("key")}
          />
        )}
      />
      {names && (
        <Field
          label="Model"
          hint={names.length ? null : noList}
          control={(id) =>
            names.length ? (
              <select id={id} autoFocus={hasMovedOn.current} {...bind("model")}>
                {options(names.map((name) => [name, name]))}
              </select>
            ) : (
              <input id={id} autoFocus={hasMovedOn.current} required spellCheck={false} {...bind("model")} />
            )
          }
        />
      )}
      {provider.needs_key && <p className="hint">{guide.cost}</p>}
      {problem && (
        <p role="alert" className="footwork-problem">
          {problem}
        </p>
      )}
      <div className="buttons">
        <Button type="submit" disabled={status.busy}>
          {status.busy ? "Checking…" : names ? "Test and save" : "Next"}
        </Button>
        <Button type="button" variant="outline" disabled={status.busy} onClick={cancel}>
          Cancel
        </Button>
      </div>
    </form>
  );
}
