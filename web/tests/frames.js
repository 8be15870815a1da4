// Using the site in browsers that have no driver here. Each "tab" is a frame of the page that imports this.

export const post = (path, body) => fetch(path, { method: "POST", body: JSON.stringify(body) });

export async function until(what, look) {
  for (let tries = 0; tries < 1200; tries += 1) {
    const found = await look();
    if (found) return found;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  throw new Error(`gave up waiting for ${what}`);
}

export function newTab(query) {
  const frame = Object.assign(document.createElement("iframe"), { src: `./${query}`, width: 360, height: 640 });
  document.body.append(frame);
  const all = (selector) => [...(frame.contentDocument?.querySelectorAll(selector) ?? [])];
  const find = (selector, text = "") =>
    until(`${selector} ${text}`, () => all(selector).find((one) => one.textContent.includes(text)));
  const hasDiscs = (count) => until(`${count} discs`, () => all(".stage .piece").length === count);
  return {
    frame,
    all,
    find,
    hasDiscs,
    press: async (text) => (await find("button, a, label", text)).click(),
    async play(columns) {
      for (const column of columns) {
        const button = await find(`[data-column="${column}"]`);
        const before = all(".stage .piece").length;
        button.click();
        await until("a disc", () => all(".stage .piece").length > before);
      }
    },
    reload: () =>
      new Promise((resolve) => {
        frame.onload = resolve;
        frame.contentWindow.location.reload();
      }),
  };
}
