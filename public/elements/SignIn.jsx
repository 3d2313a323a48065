import { useEffect, useId, useRef, useState } from "react";
import { Button } from "@/components/ui/button";

const card = /** @type {Cards["SignIn"]} */ (props);

const WANTS = { sign_in: "Sign in to", code: "Enter the code for", captcha: "Show that you are a person to" };
const ON_THIS_COMPUTER = /^http:\/\/(localhost|127\.[\d.]+|\[::1\])(:\d+)?$/;

// Chainlit draws the card anew whenever it repeats the question. The page holds what was typed, until it is sent.
const drafts = (window.footworkSignInDrafts ??= new Map());

const post = (path, values) => footwork.post(path, values, footwork.NO_ANSWER);

function Field({ label, ...input }) {
  const id = useId();
  // The browser would offer to save this as Footwork's own password, and fill it in for the next site.
  return (
    <div>
      <label htmlFor={id}>{label}</label>
      <input id={id} autoComplete="off" autoCapitalize="none" spellCheck={false} maxLength={256} {...input} />
    </div>
  );
}

function Choice({ label, ...input }) {
  return (
    <label className="choice">
      <input type="checkbox" {...input} />
      {label}
    </label>
  );
}

export default function SignIn() {
  const { chat, question, kind, origin } = card;
  /** @type {SignInValues} */
  const empty = { username: "", password: "", code: "", save: false, stay: false };
  const [values, setValues] = useState(drafts.get(question) ?? empty);
  const [status, setStatus] = useState(/** @type {FormStatus} */ ({}));
  const form = useRef(/** @type {HTMLFormElement} */ (null));

  useEffect(() => {
    form.current?.scrollIntoView({ block: "nearest" });
  }, [status]);

  function change(name, value) {
    drafts.clear();
    drafts.set(question, { ...values, [name]: value });
    setValues(drafts.get(question));
  }

  const text = (name) => ({ value: values[name], onChange: ({ target }) => change(name, target.value) });
  const tick = (name) => ({ checked: values[name], onChange: ({ target }) => change(name, target.checked) });

  async function attempt(work, done) {
    setStatus({ busy: true });
    try {
      await work();
      setStatus({ done });
    } catch (error) {
      setStatus({ error: error.message });
    }
  }

  /** @param {React.FormEvent} event */
  function submit(event) {
    event.preventDefault();
    attempt(async () => {
      await post("/footwork/logins/answer", { chat, question, origin, ...values });
      drafts.clear();
      setValues(empty);
    }, true);
  }

  function takeOver() {
    attempt(async () => {
      if (values.stay) await post("/footwork/logins/stay", { chat, origin });
      footwork.sendMessage("take-over");
    }, false);
  }

  if (status.done) return <p role="status">Thank you. Footwork goes on.</p>;

  return (
    <form
      ref={form}
      className="footwork-form footwork-sign-in"
      aria-label={`${WANTS[kind]} ${origin}`}
      onSubmit={submit}
    >
      <div>
        <p>{WANTS[kind]}</p>
        <p className="site">{origin}</p>
        <p className="hint">
          {kind === "captcha"
            ? "Take over the browser, do the check, then hand it back."
            : "Check that this is the site you mean. The AI model is not shown " +
              (kind === "code" ? "the code." : "your password.")}
        </p>
        {kind !== "captcha" && origin.startsWith("http:") && !ON_THIS_COMPUTER.test(origin) && (
          <p className="hint warning">
            This site has no encryption, so others on the network could read what you send.
          </p>
        )}
      </div>
      {kind === "sign_in" && (
        <>
          <Field label="User name or email" {...text("username")} />
          <Field label="Password" type="password" autoComplete="new-password" required {...text("password")} />
        </>
      )}
      {kind === "code" && (
        <Field label="Code" type="password" autoComplete="one-time-code" required {...text("code")} />
      )}
      {kind !== "captcha" && (
        <div>
          {kind === "sign_in" && <Choice label="Save this login" {...tick("save")} />}
          <Choice label="Stay signed in on this site" {...tick("stay")} />
        </div>
      )}
      {status.error && (
        <p role="alert" className="footwork-problem">
          {status.error}
        </p>
      )}
      <div className="buttons">
        {kind !== "captcha" && (
          <Button type="submit" disabled={status.busy}>
            {kind === "code" ? "Use this code" : "Sign in"}
          </Button>
        )}
        <Button
          type="button"
          variant={kind === "captcha" ? "default" : "outline"}
          disabled={status.busy}
          onClick={takeOver}
        >
          Take over
        </Button>
      </div>
    </form>
  );
}
