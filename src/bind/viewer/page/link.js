// The page's line to the program. Controls are strings, as on a command line, and "" means the default.

const SHORTEST_GAP_MS = 25;
const RETRY_MS = 1000;

async function ask(address, options) {
  const response = await fetch(address, options);
  if (!response.ok) throw new RangeError(await response.text());
  return response;
}

export class Link extends EventTarget {
  /** The program's latest word. */
  state = null;
  /** Those of the state, with the changes that it does not have yet. */
  controls = {};
  closed = false;

  #unsent = {};
  #sending = null;
  #lastOrder = 0;

  /** Whether the state has all that was asked for. */
  get isCurrent() {
    return !this.#sending && this.state.order >= this.#lastOrder;
  }

  menus = async () => (await ask("menus")).json();
  finishedPicture = async () => (await ask("finished")).blob();

  change(controls) {
    Object.assign(this.controls, controls);
    Object.assign(this.#unsent, controls);
    this.#sending ??= this.#send();
    this.#announce();
  }

  /** The command for the view as it is now, however far behind the pictures are. */
  async command() {
    await this.#sending;
    return (await (await ask("state")).json()).command;
  }

  /** Goes on trying after a failure, as a tunnel may come back. A state counts only once `prepare` is done with it. */
  async follow(prepare) {
    for (;;) {
      try {
        const after = this.closed ? 0 : (this.state?.revision ?? 0);
        const state = await (await ask(`state?after=${after}`)).json();
        await prepare(state);
        this.state = state;
        this.closed = false;
      } catch {
        this.closed = true;
      }
      this.#announce();
      if (this.closed) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }

  /** One request at a time, so that they arrive in order. Changes gather meanwhile. */
  async #send() {
    while (Object.keys(this.#unsent).length > 0) {
      const query = new URLSearchParams(this.#unsent);
      this.#unsent = {};
      const gap = new Promise((resolve) => setTimeout(resolve, SHORTEST_GAP_MS));
      try {
        this.#lastOrder = Number(await (await ask(`controls?${query}`, { method: "POST" })).text());
      } catch {
        // The controls spring back to what the program has.
      }
      await gap;
    }
    this.#sending = null;
    this.#announce();
  }

  #announce() {
    if (this.state && this.isCurrent) this.controls = { ...this.state.controls };
    this.dispatchEvent(new Event("change"));
  }
}
