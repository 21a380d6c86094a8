// Tools for building things from nothing. All chance is seeded: everyone sees the same worlds.

import * as THREE from "./three.module.js";

export const { clamp, lerp, smoothstep } = THREE.Math;
export const TURN = 2 * Math.PI;

/** @type {(x?: number, y?: number, z?: number) => THREE.Vector3} */
export const vector = (x, y, z) => new THREE.Vector3(x, y, z);

/** @typedef {(low?: number, high?: number) => number} Random */

/** @type {(x: number, y: number) => number} */
function hash(x, y) {
	let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1);

	bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
	bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
	return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** @type {(seed: number) => Random} */
export function seeded(seed) {
	let count = 0;

	return (low = 0, high = 1) => lerp(low, high, hash(seed, ++count));
}

/**
 * Smooth value noise, from 0 to 1.
 * @type {(x: number, y: number) => number}
 */
export function noise(x, y) {
	const [i, j] = [Math.floor(x), Math.floor(y)];
	const [u, v] = [smoothstep(x - i, 0, 1), smoothstep(y - j, 0, 1)];

	return lerp(lerp(hash(i, j), hash(i + 1, j), u), lerp(hash(i, j + 1), hash(i + 1, j + 1), u), v);
}

/** @type {(x: number, y: number) => number} */
export function rough(x, y) {
	return (4 * noise(x, y) + 2 * noise(2.1 * x + 7, 2.1 * y) + noise(4.3 * x, 4.3 * y + 3)) / 7;
}

/** @type {(width: number, height: number, draw: (pen: CanvasRenderingContext2D) => void) => THREE.Texture} */
export function paint(width, height, draw) {
	const canvas = Object.assign(document.createElement("canvas"), { width, height });
	const texture = new THREE.CanvasTexture(canvas);

	// This hint keeps the many small strokes off the graphics card, where they are slower.
	draw(
		/** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true })),
	);
	texture.encoding = THREE.sRGBEncoding;
	return texture;
}

/**
 * A texture from the red, green and blue of each pixel, from 0 to 1.
 * @type {(size: number, color: (u: number, v: number) => number[]) => THREE.Texture}
 */
export function pixels(size, color) {
	return paint(size, size, (pen) => {
		const image = pen.createImageData(size, size);

		for (let i = 0; i < size * size; i++) {
			const rgb = color((i % size) / size, Math.floor(i / size) / size);

			for (let c = 0; c < 4; c++) image.data[4 * i + c] = 255 * (rgb[c] ?? 1);
		}
		pen.putImageData(image, 0, 0);
	});
}

/** @type {(geometry: THREE.BufferGeometry, name: string, index: number) => THREE.Vector3} */
export function vertex(geometry, name, index) {
	return vector().fromArray(geometry.attributes[name].array, 3 * index);
}

/**
 * Moves each vertex, in place.
 * @type {(geometry: THREE.BufferGeometry, move: (point: THREE.Vector3) => unknown) => THREE.BufferGeometry}
 */
export function sculpt(geometry, move) {
	const { position } = geometry.attributes;

	for (let i = 0; i < position.count; i++) {
		const point = vertex(geometry, "position", i);

		move(point);
		position.setXYZ(i, point.x, point.y, point.z);
	}
	geometry.computeVertexNormals();
	return geometry;
}

/**
 * Gives each vertex a colour.
 * @param {THREE.BufferGeometry} geometry
 * @param {(point: THREE.Vector3, normal: THREE.Vector3) => number[]} color
 */
export function tint(geometry, color) {
	const colors = Array.from({ length: geometry.attributes.position.count }, (_, i) =>
		color(vertex(geometry, "position", i), vertex(geometry, "normal", i)),
	);

	return geometry.setAttribute("color", new THREE.Float32BufferAttribute(colors.flat(), 3));
}

/**
 * Loose triangles, from three numbers a vertex for each attribute.
 * @param {Record<string, number[]>} attributes
 */
export function triangles(attributes) {
	const geometry = new THREE.BufferGeometry();

	for (const [name, values] of Object.entries(attributes))
		geometry.setAttribute(name, new THREE.Float32BufferAttribute(values, 3));
	return geometry;
}
