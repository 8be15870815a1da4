// Controls for choosing. None is a drop-down list, which would take the columns' keys for itself.

import { Minus, Plus } from "lucide-preact";
import type { VNode } from "preact";
import { useId } from "preact/hooks";

interface ChoiceProps<Value extends string> {
  label: string;
  isLabelShown?: boolean;
  value: Value;
  options: Record<Value, string>;
  onChange: (value: Value) => void;
}

export function Choice<Value extends string>(props: ChoiceProps<Value>): VNode {
  const { label, isLabelShown = true, value, options, onChange } = props;
  const name = useId();
  return (
    <fieldset class="choice">
      <legend class={isLabelShown ? "label" : "unseen"}>{label}</legend>
      <div>
        {(Object.keys(options) as Value[]).map((option) => (
          <label key={option}>
            <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
            <span>{options[option]}</span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}

interface StepperProps {
  label: string;
  value: number;
  /** What the value means. */
  remark?: string;
  allows: (value: number) => boolean;
  onChange: (value: number) => void;
}

export function Stepper({ label, value, remark, allows, onChange }: StepperProps): VNode {
  const step = (to: number, name: string, icon: VNode): VNode => (
    <button
      type="button"
      class="button round"
      aria-label={`${label}: ${name}`}
      aria-disabled={!allows(to)}
      onClick={() => allows(to) && onChange(to)}
    >
      {icon}
    </button>
  );
  return (
    <div class="stepper">
      {step(value - 1, "less", <Minus aria-hidden="true" />)}
      <output>
        <b>
          {label}: {value}
        </b>{" "}
        {remark && <span class="quiet">{remark}</span>}
      </output>
      {step(value + 1, "more", <Plus aria-hidden="true" />)}
    </div>
  );
}
