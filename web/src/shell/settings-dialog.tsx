import type { VNode } from "preact";
import { Dialog } from "../parts/dialog";
import { Choice } from "../parts/fields";
import { myPreferences, prefer } from "../storage/visitor";
import { DeviceNote } from "./device-notes";

export function SettingsDialog({ onClose }: { onClose: () => void }): VNode {
  const { theme, hasSound } = myPreferences();
  return (
    <Dialog title="Settings" onClose={onClose}>
      <Choice
        label="Sound"
        value={hasSound ? "on" : "off"}
        options={{ on: "On", off: "Off" }}
        onChange={(sound) => prefer({ hasSound: sound === "on" })}
      />
      <Choice
        label="Colours"
        value={theme}
        options={{ auto: "Automatic", light: "Light", dark: "Dark" }}
        onChange={(chosen) => prefer({ theme: chosen })}
      />
      <h3>Keys</h3>
      <p>
        A column’s letter or number drops a disc, such as <kbd>d</kbd> or <kbd>4</kbd>. In tic-tac-toe, type a letter
        and then a number. <kbd>←</kbd> and <kbd>→</kbd> step through the moves, and <kbd>Home</kbd> and <kbd>End</kbd>{" "}
        go to either end.
      </p>
      <h3>Yours alone</h3>
      <p>Your games and your progress stay on this device. Your browser can install the page as an app.</p>
      <DeviceNote />
    </Dialog>
  );
}
