// Draws the picture that the link holds, on a monitor or in a headset.

import { Ambience } from "./ambience.js";
import { Controllers } from "./controllers.js";
import { listenToControls } from "./controls.js";
import { Display } from "./display.js";
import { Lake } from "./lake.js";
import { CALM, Link } from "./link.js";
import { announce, part, pulseSlider, showPanel } from "./panel.js";
import { Room } from "./room.js";
import { words } from "./words.js";

const LONGEST_STEP_S = 0.25;
/** A slow display cuts to plain sky, and presents that before the lake can hold it up. */
const SKY_FRAMES = 2;
/** A stop that comes during a slow frame needs a moment to be heard, or it waits out the next. */
const SLOW_FRAME_MS = 25;
const LISTEN_MS = 8;

const display = new Display(/** @type {HTMLCanvasElement} */ (document.querySelector("canvas")));

await display.watchForHeadset();

const link = new Link();
const lake = new Lake(display.renderer, display.detail);
const room = new Room();
const ambience = new Ambience();
const button = part("enter-vr");
/** @type {Controllers | null} */
let controllers = null;
let headsetError = "";

/** The picture of the last frame. */
export let drawn = CALM;
let lastMs = 0;
let listenUntilMs = 0;
let calmFrames = Infinity;

const isOperable = () => !controllers || controllers.present;

/** @param {import("./link.js").Picture} picture */
function drawPanel(picture) {
	const changed = showPanel({
		picture,
		trouble: link.trouble || (isOperable() ? "" : "no_controller"),
		device: display.session ? "headset" : "monitor",
		focused: document.hasFocus(),
		offer: display.hasHeadset && !display.session ? words.enter_vr + headsetError : "",
	});

	if (changed && display.session) display.visor.copy(part("bar"), part("card"));
}

/**
 * @param {import("./link.js").Picture} picture
 * @param {number} seconds since the frame before
 */
function draw(picture, seconds) {
	if (picture.spider) room.advance(picture.spider, seconds, !drawn.spider);
	else lake.advance(seconds);
	if (picture.asking && picture.asks !== drawn.asks) {
		pulseSlider();
		controllers?.pulse();
	}
	drawPanel(picture);
	ambience.play(picture.spider ? "room" : "lake");
	calmFrames = picture.spider ? 0 : calmFrames + 1;
	if (picture.spider) display.render(room);
	else if (calmFrames <= SKY_FRAMES && display.lags) display.renderSky();
	else display.render(lake);
	if (picture.revision !== drawn.revision || display.lags) display.finish();
	drawn = picture;
}

/** No more frames may come, and the one left behind must not hold a spider. */
function leaveIfUnseen() {
	if (display.visible || display.closed) return;
	link.drop();
	ambience.play("lake");
	if (!display.session) draw(CALM, 0);
}

/** For a second window, and after an error, whose last frame may hold a spider. */
function retire() {
	display.close();
	ambience.play(null);
	link.drop();
}

function frame() {
	const now = performance.now();
	const elapsedMs = now - lastMs;
	const seconds = Math.min(elapsedMs / 1000, LONGEST_STEP_S);

	if (link.dismissed) {
		retire();
		announce(words.second_window);
		return;
	}
	if (link.picture.spider && now < listenUntilMs && !display.session) return;
	lastMs = now;
	if (!display.visible) link.drop();
	controllers?.poll(seconds);
	display.pace(elapsedMs);
	draw(link.picture, seconds);
	if (display.visible) link.beat(drawn, isOperable());
	if (performance.now() - now > SLOW_FRAME_MS) listenUntilMs = performance.now() + LISTEN_MS;
}

async function enterHeadset() {
	const session = await display.enterHeadset();

	headsetError = "";
	controllers = new Controllers(session, link);
	session.addEventListener("visibilitychange", leaveIfUnseen);
	// Whoever wore the headset no longer sees the scene, so the session must pause.
	session.addEventListener("end", () => {
		controllers = null;
		link.drop();
	});
}

button.addEventListener("click", () => {
	// Enter is the participant's key from here on.
	button.blur();
	enterHeadset().catch((error) => (headsetError = ` (${error.message})`));
});
document.addEventListener("visibilitychange", leaveIfUnseen);
addEventListener("error", retire);
for (const gesture of ["pointerdown", "keydown"]) addEventListener(gesture, () => ambience.wake());
listenToControls(link);

// Shaders compile on first use, which must not delay a spider. The lake covers this frame unseen.
room.advance({ hairiness: 1 }, 0, true);
display.render(room);
draw(CALM, 0);
display.finish();
display.renderer.setAnimationLoop(frame);
