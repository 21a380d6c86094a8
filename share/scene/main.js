// Draws the picture that the link holds, on a monitor or in a headset.

import { Ambience } from "./ambience.js";
import { Controls } from "./controls.js";
import { Display } from "./display.js";
import { Lake } from "./lake.js";
import { CALM, Link } from "./link.js";
import { Panel } from "./panel.js";
import { Room } from "./room.js";

const LONGEST_STEP_S = 0.25;

const status = /** @type {HTMLElement} */ (document.querySelector("p"));
const button = /** @type {HTMLButtonElement} */ (document.querySelector("button"));

addEventListener("error", (event) => {
	status.textContent = `The scene needs WebGL and three.js r111. It failed: ${event.message}`;
});

const hasHeadset = await navigator.xr?.isSessionSupported("immersive-vr").catch(() => false);
const display = new Display(/** @type {HTMLCanvasElement} */ (document.querySelector("canvas")));
const link = new Link();
const lake = new Lake(display.renderer, display.detail(Boolean(hasHeadset)));
const room = new Room();
const panel = new Panel();
const ambience = new Ambience();
const controls = new Controls(link, (x, y) => panel.isStopAt(x, y, display.camera));

/** The picture of the last frame. */
export let drawn = CALM;
let lastMs = 0;

/**
 * @param {import("./link.js").Picture} picture
 * @param {number} seconds since the frame before
 */
function draw(picture, seconds) {
	if (picture.spider) room.advance(picture.spider, seconds, !drawn.spider);
	else lake.advance(seconds);
	panel.show(picture, display.session !== null, display.camera);
	ambience.play(picture.spider ? "room" : "lake");
	display.render(picture.spider ? room : lake);
	if (picture.revision !== drawn.revision || display.lags) display.finish();
	drawn = picture;
}

/** No more frames may come, and the one left behind must not hold a spider. */
function leaveIfUnseen() {
	if (display.visible) return;
	link.drop("The page is hidden.");
	ambience.play("lake");
	if (!display.session) draw(CALM, 0);
}

function frame() {
	const now = performance.now();
	const elapsedMs = now - lastMs;
	const seconds = Math.min(elapsedMs / 1000, LONGEST_STEP_S);

	lastMs = now;
	if (!display.visible) link.drop("The page is hidden.");
	if (display.session) controls.poll(display.session, seconds);
	display.pace(elapsedMs);
	draw(link.picture, seconds);
	if (display.visible) link.beat(drawn);
	if (status.textContent !== link.trouble) status.textContent = link.trouble;
	button.hidden = !hasHeadset || display.session !== null;
}

async function enterHeadset() {
	const session = await display.enterHeadset();

	session.addEventListener("visibilitychange", leaveIfUnseen);
	session.addEventListener("selectstart", () => link.stop());
	// Whoever wore the headset no longer sees the scene, so the session must pause.
	session.addEventListener("end", () => link.drop("The headset has left VR."));
}

button.addEventListener("click", () =>
	enterHeadset().catch((error) => (button.textContent = `Enter VR (${error.message})`)),
);
document.addEventListener("visibilitychange", leaveIfUnseen);
for (const gesture of ["pointerdown", "keydown"]) addEventListener(gesture, () => ambience.wake());

// Shaders compile on first use, which must not delay a spider. The lake covers this frame unseen.
display.camera.add(panel.mesh);
room.advance({ hairiness: 1 }, 0, true);
display.render(room);
draw(CALM, 0);
display.finish();
display.renderer.setAnimationLoop(frame);
