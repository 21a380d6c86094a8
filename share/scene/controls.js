// The participant's hands: keys, a pointer, and the controllers of a headset.

/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };
const STOP_KEYS = [" ", "Escape"];
const KEY_STEP = 5;
const STICK_DEAD_ZONE = 0.25;
const STICK_SUDS_PER_S = 35;
// In the xr-standard layout. The grip is no stop, since a frightened hand clenches.
const SIDEWAYS_AXES = [0, 2];
const FACE_BUTTONS = [4, 5];

export class Controls {
	#link;
	#owedSuds = 0;
	#wasPressed = false;

	/**
	 * @param {import("./link.js").Link} link
	 * @param {(x: number, y: number) => boolean} isStopAt takes a point of the window, from -1 to 1
	 */
	constructor(link, isStopAt) {
		this.#link = link;
		addEventListener("keydown", (event) => this.#press(event));
		addEventListener("pointerdown", ({ clientX, clientY }) => {
			if (isStopAt((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight)) link.stop();
		});
	}

	/**
	 * @param {XRSession} session
	 * @param {number} seconds
	 */
	poll(session, seconds) {
		const pads = Array.from(session.inputSources).flatMap((source) => source.gamepad ?? []);
		const pressed = pads.some((pad) => FACE_BUTTONS.some((i) => pad.buttons[i]?.pressed));
		const tilt = pads
			.flatMap((pad) => SIDEWAYS_AXES.map((i) => pad.axes[i] ?? 0))
			.find((axis) => Math.abs(axis) > STICK_DEAD_ZONE);

		if (pressed && !this.#wasPressed) this.#link.stop();
		this.#wasPressed = pressed;
		this.#owedSuds = tilt ? this.#owedSuds + tilt * Math.abs(tilt) * STICK_SUDS_PER_S * seconds : 0;

		const whole = Math.trunc(this.#owedSuds);

		if (whole) this.#link.slide(whole);
		this.#owedSuds -= whole;
	}

	/** @param {KeyboardEvent} event */
	#press(event) {
		if (event.key in ARROWS) this.#link.slide(ARROWS[event.key] * (event.shiftKey ? 1 : KEY_STEP));
		else if (!STOP_KEYS.includes(event.key)) return;
		else if (!event.repeat) this.#link.stop();
		event.preventDefault();
	}
}
