// The SUDs slider and the stop button. They ride with the head, so that they are always in view.

import * as THREE from "./three.module.js";
import { paint } from "./craft.js";

const WIDTH = 1024;
const HEIGHT = 128;
const TRACK = { left: 50, right: 730, y: 68 };
const STOP = { left: 810, width: 214 };

export class Panel {
	#texture = paint(WIDTH, HEIGHT, () => {});
	#pen = /** @type {CanvasRenderingContext2D} */ (this.#texture.image.getContext("2d"));
	#painted = "";
	mesh = new THREE.Mesh(
		new THREE.PlaneBufferGeometry(1, HEIGHT / WIDTH),
		new THREE.MeshBasicMaterial({ map: this.#texture, transparent: true, depthTest: false }),
	);

	constructor() {
		this.mesh.renderOrder = 10;
		this.mesh.frustumCulled = false;
	}

	/**
	 * @param {import("./link.js").Picture} picture
	 * @param {boolean} inHeadset
	 * @param {THREE.PerspectiveCamera} camera
	 */
	show({ slider, suds, stopped }, inHeadset, camera) {
		const content = [slider, suds, stopped, inHeadset].join();
		const aside = slider || inHeadset ? 0 : Math.max(0, 0.37 * camera.aspect - 0.36);

		this.mesh.position.set(aside, inHeadset ? 0.27 : 0.325, -1);
		this.mesh.scale.setScalar(inHeadset ? 0.62 : Math.min(0.7, 0.72 * camera.aspect));
		if (content === this.#painted) return;
		this.#painted = content;
		this.#pen.clearRect(0, 0, WIDTH, HEIGHT);
		if (slider) this.#paintSlider(suds, inHeadset ? "thumbstick" : "arrow keys");
		this.#box(STOP.left, 14, STOP.width, 100, slider ? "#a8322d" : "#1c2c3c90");
		this.#text(stopped ? "STOPPED" : "STOP", STOP.left + STOP.width / 2, 52, "bold 36px");
		this.#text(inHeadset ? "trigger" : "space bar", STOP.left + STOP.width / 2, 89, "22px");
		this.#texture.needsUpdate = true;
	}

	/**
	 * @param {number} x
	 * @param {number} y
	 * @param {THREE.Camera} camera
	 */
	isStopAt(x, y, camera) {
		const ray = new THREE.Raycaster();

		ray.setFromCamera({ x, y }, camera);
		return ray.intersectObject(this.mesh).some(({ uv }) => uv && uv.x * WIDTH >= STOP.left);
	}

	/**
	 * An untouched slider has no knob, which would suggest an answer.
	 * @param {number | null} suds
	 * @param {string} control
	 */
	#paintSlider(suds, control) {
		const { left, right, y } = TRACK;
		const middle = (left + right) / 2;

		this.#box(0, 0, right + left, HEIGHT, "#141c24d0");
		this.#text("How anxious are you right now?", middle, 26, "26px");
		this.#box(left, y - 5, right - left, 10, "#6b7885");
		this.#text("0  calm", left + 30, 106, "22px");
		this.#text(control, middle, 106, "italic 20px");
		this.#text("extreme  100", right - 52, 106, "22px");
		if (suds === null) return;

		const x = THREE.Math.lerp(left, right, suds / 100);

		this.#box(left, y - 5, x - left, 10, "#8cc4f0");
		this.#box(x - 34, y - 21, 68, 42, "#2a6db0");
		this.#text(String(suds), x, y + 2, "bold 28px");
	}

	/** @type {(x: number, y: number, width: number, height: number, color: string) => void} */
	#box = (x, y, width, height, color) => {
		this.#pen.fillStyle = color;
		this.#pen.beginPath();
		this.#pen.roundRect(x, y, width, height, 22);
		this.#pen.fill();
	};

	/** @type {(text: string, x: number, y: number, font: string) => void} */
	#text = (text, x, y, font) => {
		this.#pen.fillStyle = "white";
		this.#pen.font = `${font} system-ui, sans-serif`;
		this.#pen.textAlign = "center";
		this.#pen.textBaseline = "middle";
		this.#pen.fillText(text, x, y);
	};
}
