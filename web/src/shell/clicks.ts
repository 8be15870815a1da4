const CONTROLS = "a, button, label";

/** The second click of a double click must not press whatever the first has brought up under the pointer. */
export function ignoreStrayClicks(): void {
  let firstPressed: Element | null = null;
  const listener = (event: MouseEvent): void => {
    const pressed = (event.target as Element).closest(CONTROLS);
    if (event.detail === 1) firstPressed = pressed;
    // A control that is still there has not been replaced, so two quick taps on neighbours are both meant.
    if (event.detail < 2 || pressed === firstPressed || firstPressed?.isConnected !== false) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", listener, { capture: true });
}
