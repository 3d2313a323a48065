import { useEffect, useId, useRef, useState } from "react";
import { Button } from "@/components/ui/button";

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

export default function ModelForm() {
  const [providers, setProviders] = useState(/** @type {Provider[]} */ ([]));
  const [choice, setChoice] = useState({ provider: "", key: "", address: "", model: "" });
  const [names, setNames] = useState(null);
  const [status, setStatus] = useState(/** @type {FormStatus} */ ({}));
  const form = useRef(/** @type {HTMLFormElement} */ (null));
  const provider = providers.find((each) => each.id === choice.provider);

  /** @param {Provider} next */
  function pick(next) {
    // A key typed for one provider must never be sent to another.
    setChoice({ provider: next.id, key: "", address: next.needs_address ? next.default_address : "", model: "" });
    setNames(null);
    setStatus({});
  }

  useEffect(() => {
    footwork.requestJson("/footwork/providers").then(({ answer: all }) => {
      if (!all) return;
      setProviders(all);
      pick(all[0]);
    });
  }, []);

  useEffect(() => {
    form.current?.scrollIntoView({ block: "nearest" });
    // Disabling the fields for a check takes the focus out of the form.
    if (status.error) form.current?.querySelector("input[type=password]").focus();
  }, [provider, names, status]);

  const bind = (field) => ({
    value: choice[field],
    disabled: status.busy,
    onChange: ({ target }) => {
      setChoice({ ...choice, [field]: target.value });
      if (field !== "model") setNames(null);
    },
  });

  /** @param {React.FormEvent} event */
  async function submit(event) {
    event.preventDefault();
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

  if (status.saved) return <p role="status">Saved. Footwork now uses {choice.model}.</p>;
  if (!provider) return null;

  const keyHint = (
    <>
      It is kept in a file that only you can read, and sent only to this provider.{" "}
      {provider.key_page && (
        <a href={provider.key_page} target="_blank" rel="noreferrer">
          Get a key
        </a>
      )}
    </>
  );
  const options = (entries) =>
    entries.map(([value, label]) => (
      <option key={value} value={value}>
        {label}
      </option>
    ));
  const pickProvider = ({ target }) => pick(providers.find((each) => each.id === target.value));

  return (
    <form ref={form} className="footwork-form" aria-label="Set up AI" onSubmit={submit}>
      <Field
        label="Provider"
        control={(id) => (
          <select id={id} autoFocus value={provider.id} disabled={status.busy} onChange={pickProvider}>
            {options(providers.map((each) => [each.id, each.label]))}
          </select>
        )}
      />
      {provider.needs_address && (
        <Field label="Address" control={(id) => <input id={id} required spellCheck={false} {...bind("address")} />} />
      )}
      <Field
        label={provider.needs_key ? "API key" : "API key (if it needs one)"}
        hint={keyHint}
        control={(id) => (
          <input id={id} type="password" autoComplete="off" required={provider.needs_key} {...bind("key")} />
        )}
      />
      {names && (
        <Field
          label="Model"
          hint={names.length ? null : "This provider gave no list, so type the name of the model or deployment."}
          control={(id) =>
            names.length ? (
              <select id={id} autoFocus {...bind("model")}>
                {options(names.map((name) => [name, name]))}
              </select>
            ) : (
              <input id={id} autoFocus required spellCheck={false} {...bind("model")} />
            )
          }
        />
      )}
      {status.error && (
        <p role="alert" className="footwork-problem">
          {status.error}
        </p>
      )}
      <Button type="submit" disabled={status.busy}>
        {status.busy ? "Checking…" : names ? "Test and save" : "Next"}
      </Button>
    </form>
  );
}
