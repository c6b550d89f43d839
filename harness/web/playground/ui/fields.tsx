// Labelled controls. Each reports a value when the user has finished with it.

import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useId } from "preact/hooks";

export function Panel({ title, name, children }: { title: string; name: string; children: ComponentChildren }) {
  const id = useId();
  return (
    <section class={`panel ${name}`} aria-labelledby={id}>
      <h2 id={id}>{title}</h2>
      {children}
    </section>
  );
}

interface Field<T> {
  label: string;
  value: T;
  onChange(value: T): void;
  disabled?: boolean;
}

/** What is being typed, which the page's other changes must not wipe. */
export function useDraft(value: string) {
  const draft = useSignal(value);
  useEffect(() => {
    draft.value = value;
  }, [value]);
  return draft;
}

interface TextProps extends Field<string> {
  placeholder?: string;
  /** What to tell the user if the text will not do. */
  fault?(text: string): string | undefined;
  /** Makes it a field for whole numbers. */
  range?: [number, number];
  inputMode?: "numeric";
}

export function TextField({ label, value, onChange, disabled, placeholder, fault, range, inputMode }: TextProps) {
  const draft = useDraft(value);
  function commit(input: HTMLInputElement) {
    const text = input.value.trim();
    input.setCustomValidity(fault?.(text) ?? "");
    if (input.reportValidity() && text !== value) {
      onChange(text);
    }
  }
  const limits = range && { min: range[0], max: range[1], required: true };
  return (
    <label class="field">
      <span>{label}</span>
      <input
        type={(range ? "number" : "text") as "text"}
        value={draft.value}
        {...{ disabled, placeholder, inputMode, ...limits }}
        spellcheck={false}
        autocapitalize="off"
        autocomplete="off"
        onInput={({ currentTarget }) => {
          currentTarget.setCustomValidity("");
          draft.value = currentTarget.value;
        }}
        onChange={({ currentTarget }) => commit(currentTarget)}
        onBlur={({ currentTarget }) => {
          if (!currentTarget.validity.valid) {
            currentTarget.setCustomValidity("");
            draft.value = value;
          }
        }}
      />
    </label>
  );
}

export function NumberField({ value, onChange, ...rest }: Field<number> & { range: [number, number] }) {
  return <TextField {...rest} value={String(value)} onChange={(text) => onChange(Number(text))} />;
}

type Choices<T> = readonly (readonly [T, string])[];

export function Select<T extends string>({
  label,
  value,
  onChange,
  disabled,
  choices,
}: Field<T> & { choices: Choices<T> }) {
  const id = useId();
  const all = choices.some(([choice]) => choice === value) ? choices : [...choices, [value, value] as const];
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} value={value} disabled={disabled} onChange={(event) => onChange(event.currentTarget.value as T)}>
        {all.map(([choice, text]) => (
          <option key={choice} value={choice}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

export function Check({ label, value, onChange, disabled }: Field<boolean>) {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={value}
        disabled={disabled}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}

/** One of a few, as a row of buttons. */
export function Segments<T extends string>({
  label,
  value,
  onChange,
  disabled,
  choices,
}: Field<T> & { choices: Choices<T> }) {
  const name = useId();
  return (
    <fieldset class="segments" aria-label={label} disabled={disabled}>
      {choices.map(([choice, text]) => (
        <label key={choice}>
          <input type="radio" name={name} checked={choice === value} onChange={() => onChange(choice)} />
          <span>{text}</span>
        </label>
      ))}
    </fieldset>
  );
}

/** Where there is no clipboard, as on a plain http host, the text is shown to be copied by hand. */
export function CopyButton({ label, text }: { label: string; text(): string }) {
  const isCopied = useSignal(false);
  async function copy() {
    try {
      await navigator.clipboard.writeText(text());
      isCopied.value = true;
      setTimeout(() => {
        isCopied.value = false;
      }, 1500);
    } catch {
      prompt(label, text());
    }
  }
  return (
    <button type="button" onClick={copy} aria-live="polite">
      {isCopied.value ? "Copied" : label}
    </button>
  );
}
