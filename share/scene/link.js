// The page's socket to `spiderlab scene`, and its own fail-safe: in any doubt, the picture is calm.

/**
 * @typedef {Partial<Record<"locomotion" | "movement" | "closeness" | "largeness" | "hairiness"
 *     | "color", number>>} Attributes
 * @typedef {object} Picture
 * @property {number} revision
 * @property {Attributes | null} spider
 * @property {boolean} slider
 * @property {number | null} suds
 * @property {boolean} stopped
 * @property {boolean} linked
 */

const SILENCE_MS = 2000;
const REPORT_MS = 100;
const REDIAL_MS = 500;

/** @type {Picture} */
export const CALM = {
	revision: -1,
	spider: null,
	slider: false,
	suds: null,
	stopped: false,
	linked: false,
};

export class Link {
	picture = CALM;
	trouble = "Connecting…";
	/** @type {WebSocket | null} */
	#socket = null;
	/** The participant has pressed stop, and the server has yet to say that it knows. */
	#stopping = false;
	#heardMs = -Infinity;
	#reportedMs = 0;
	#reportedRevision = -1;

	/**
	 * Call after each frame that can be seen: only that keeps the link up.
	 * @param {Picture} drawn the picture that is now on screen
	 */
	beat(drawn) {
		const now = performance.now();

		if (!this.#socket) {
			if (now - this.#heardMs > REDIAL_MS) this.#dial();
		} else if (this.#stillAlive()) {
			if (drawn.revision === this.#reportedRevision && now - this.#reportedMs < REPORT_MS) return;
			this.#reportedMs = now;
			this.#reportedRevision = drawn.revision;
			this.#send({ type: "drawn", revision: drawn.revision });
		}
	}

	/** @param {number} by */
	slide(by) {
		this.#send({ type: "slide", by });
	}

	stop() {
		this.#stopping = true;
		this.picture = { ...CALM, stopped: true, linked: this.picture.linked };
		this.#send({ type: "stop" });
	}

	/** @param {string} why */
	drop(why) {
		if (this.#socket) {
			this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
			this.#socket.close();
		}
		this.#socket = null;
		this.#heardMs = performance.now();
		this.picture = CALM;
		this.trouble = why;
	}

	#dial() {
		const socket = new WebSocket(`ws://${location.host}/link`);

		socket.onopen = () => this.#stopping && this.stop();
		socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
		socket.onclose = (event) => this.drop(event.reason || "spiderlab scene is not running.");
		this.#socket = socket;
		this.#heardMs = performance.now();
	}

	#stillAlive() {
		if (performance.now() - this.#heardMs >= SILENCE_MS) this.drop("spiderlab scene is silent.");
		return this.#socket !== null;
	}

	/** @param {Picture} picture */
	#receive(picture) {
		// What piled up while the page was frozen is stale.
		if (!this.#stillAlive()) return;
		this.#heardMs = performance.now();
		this.#stopping &&= !picture.stopped;
		if (!this.#stopping) this.picture = picture;
		this.trouble = picture.linked ? "" : "Waiting for the console.";
	}

	/** @param {object} message */
	#send(message) {
		if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
	}
}
