// Calls to the server: one at a time, and each about the game that the page shows.

// In milliseconds.
const SLOW = 1000; // After this long, the page says that it is waiting.
const TIMEOUT = 20_000;
const HEARTBEAT = 5000; // How often a running clock is checked with the server.

const STALE = 412;
const GONE = 410;

/**
 * It tells of each "answer" (the game), "notice" (text for the player, or none), "stale" (the game
 * had changed behind the page's back) and "cut" (the game cannot be reached).
 */
export class Connection {
  game = null; // The server's last answer.
  isGone = false; // Whether the server has forgotten that game.
  wantsOdds = false;
  #listeners;
  #jobs = []; // The first is under way.
  #isSilent = false; // Whether the last call had no answer.
  #heartbeat;

  constructor(listeners) {
    this.#listeners = listeners;
    document.addEventListener("visibilitychange", () => this.#check());
  }

  /**
   * Queue a call, and resolve to whether it worked. `prepare` is given the game as it stands when
   * the call's turn comes. It returns the body, or nothing to call it off.
   */
  post(action, prepare) {
    return this.#enqueue(async () => {
      if (!this.game) return this.#call("game").then(() => false);
      const body = await prepare(this.game);
      return Boolean(body) && this.#call(action, body);
    });
  }

  /** Make a slow call that later ones do not wait for. Then fetch the game as it is by now. */
  async postInBackground(action) {
    const { status, answer } = await this.#fetch(action, {});
    if ((await this.refresh()) && status !== STALE) this.#listeners.notice(noticeOf(status, answer));
  }

  refresh() {
    return this.#enqueue(() => this.#call("game"));
  }

  #check() {
    if (!document.hidden && !this.#jobs.length) this.refresh();
  }

  #enqueue(run) {
    return new Promise((resolve) => {
      if (this.#jobs.push({ run, resolve }) === 1) this.#work();
    });
  }

  async #work() {
    clearTimeout(this.#heartbeat);
    while (this.#jobs.length) {
      const worked = await this.#jobs[0].run();
      this.#jobs.shift().resolve(worked);
    }
    const isWatched = !this.isGone && (this.game?.running || this.#isSilent);
    if (isWatched) this.#heartbeat = setTimeout(() => this.#check(), HEARTBEAT);
  }

  async #call(action, body) {
    const slow = setTimeout(() => this.#listeners.notice("Waiting for the server…"), SLOW);
    const { status, answer } = await this.#fetch(action, body);
    clearTimeout(slow);
    this.#isSilent = !answer;
    if (answer) this.isGone = status === GONE;
    if (answer?.tiles) this.#listeners.answer((this.game = answer));
    if (this.#isSilent || this.isGone) this.#listeners.cut();
    if (status === STALE) this.#listeners.stale();
    this.#listeners.notice(noticeOf(status, answer, body));
    // What waits behind a failed call was meant for a board that never came about.
    if (status !== 200) for (const job of this.#jobs.splice(1)) job.resolve(false);
    return status === 200;
  }

  async #fetch(action, body) {
    const query = new URLSearchParams();
    if (this.game) query.set("revision", this.game.revision);
    if (this.wantsOdds) query.set("odds", "");
    const headers = { "Content-Type": "application/json" };
    const post = body && { method: "POST", headers, body: JSON.stringify(body) };
    try {
      const signal = AbortSignal.timeout(TIMEOUT);
      const response = await fetch(`api/${action}?${query}`, { ...post, signal });
      return { status: response.status, answer: await response.json() };
    } catch {
      return {};
    }
  }
}

function noticeOf(status, answer, body) {
  if (!answer) return "The server does not answer. Is it still running?";
  if (status !== STALE) return answer.error ? `Sorry, ${answer.error}.` : "";
  const changed = "The game had moved on, perhaps in another tab";
  return `${changed}${body ? ", so nothing was done" : ""}. Here it is now.`;
}
