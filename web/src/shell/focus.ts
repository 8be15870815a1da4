/** When a control is removed under someone who uses the keyboard, the screen's words get the focus, and not the top of the page. */
export function keepFocusUseful(root: HTMLElement): void {
  let focused: Element | undefined;
  root.addEventListener("keydown", ({ target }) => (focused = target as Element));
  root.addEventListener("pointerdown", () => (focused = undefined));
  new MutationObserver(() => {
    if (focused?.isConnected !== false || document.activeElement !== document.body) return;
    (root.querySelector<HTMLElement>(".panel") ?? root.querySelector("main"))?.focus({ preventScroll: true });
  }).observe(root, { childList: true, subtree: true });
}
