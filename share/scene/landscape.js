// Sky, mountains and forest. They are too far off to shift with the head, so they are drawn once,
// in detail, into a cube map, which is then both the backdrop and what the lake reflects.

import * as THREE from "./three.module.js";
import { TURN, lerp, noise, paint, pixels, rough, sculpt, seeded } from "./craft.js";
import { smoothstep, triangles, vector } from "./craft.js";

/** The water lies this far below the eyes. */
export const EYE_HEIGHT_M = 2.2;

const speckle = (() => {
	const random = seeded(1);

	return pixels(256, () => [random(), random(), random()]);
})();

const COMMON = `
	uniform sampler2D speckle;
	uniform float time;
	varying vec3 place, facing, extra;
	const vec3 SUN = vec3(0.76, 0.52, 0.39), HAZE = vec3(0.72, 0.81, 0.9);`;

const TOOLS = `
	vec3 noise(vec2 p) {
		return texture2D(speckle, (floor(p) + smoothstep(0., 1., fract(p)) + .5) / 256.).rgb;
	}
	vec3 rough(vec2 p) {
		const mat2 twist = mat2(1.7, 1.2, -1.2, 1.7);
		vec3 sum = vec3(0.);
		float weight = .52;
		for (int i = 0; i < 5; i++) {
			sum += weight * noise(p);
			p = twist * p;
			weight *= .5;
		}
		return sum;
	}
	vec3 hazy(vec3 color) {
		return mix(HAZE * vec3(.8, .88, .98), color, exp(-length(place) / 7000.));
	}`;

speckle.minFilter = THREE.LinearFilter;
speckle.wrapS = speckle.wrapT = THREE.RepeatWrapping;

/**
 * A mesh that is given in world coordinates and coloured by a few lines of GLSL.
 * @param {THREE.BufferGeometry} geometry
 * @param {string} shade sets `color` from `place`, `facing` and the `extra` attribute
 * @param {Record<string, THREE.IUniform>} uniforms
 * @param {string} move may change `place`
 */
export function shaded(geometry, shade, uniforms = {}, move = "") {
	const material = new THREE.ShaderMaterial({
		uniforms: { speckle: { value: speckle }, ...uniforms },
		side: THREE.DoubleSide,
		vertexShader: `${COMMON}
			attribute vec3 detail;
			void main() {
				place = position;
				facing = normal;
				extra = detail;
				${move}
				gl_Position = projectionMatrix * viewMatrix * vec4(place, 1.);
			}`,
		fragmentShader: `${COMMON} ${TOOLS}
			uniform sampler2D sprite;
			uniform samplerCube view;
			void main() {
				vec3 color;
				float alpha = 1.;
				${shade}
				gl_FragColor = vec4(color, alpha);
			}`,
	});

	return new THREE.Mesh(geometry, material);
}

/**
 * Rings of vertices round the viewer, ever wider apart.
 * @param {number} inner
 * @param {number} outer
 * @param {number} spokes
 * @param {(x: number, z: number) => number} height above the water
 */
export function terrain(inner, outer, spokes, height) {
	return sculpt(new THREE.PlaneBufferGeometry(1, 1, spokes, Math.round(spokes / 3)), (point) => {
		const radius = inner * (outer / inner) ** (point.y + 0.5);
		const [x, z] = [radius * Math.sin(TURN * point.x), -radius * Math.cos(TURN * point.x)];

		point.set(x, height(x, z) - EYE_HEIGHT_M, z);
	});
}

/** @type {(x: number, z: number) => number} */
function ridges(x, z) {
	let [sum, weight] = [0, 1];

	for (let octave = 0; octave < 6; octave++) {
		const ridge = (1 - Math.abs(2 * noise(x, z) - 1)) ** 1.6;

		sum += weight * ridge;
		weight *= 0.27 + 0.3 * ridge;
		[x, z] = [1.7 * x + 1.2 * z + 11, 1.7 * z - 1.2 * x + 5];
	}
	return sum / 1.7;
}

/** @type {(x: number, z: number) => number} */
function altitude(x, z) {
	const inland = Math.hypot(x / 0.62, z + 330) - 400 + 260 * (rough(x / 190 + 4, z / 190) - 0.5);
	const hills = 130 * smoothstep(inland, 0, 1100) * rough(x / 500, z / 500 + 9);
	const peaks =
		1200 * smoothstep(Math.hypot(x, z), 1100, 4300) * ridges(x / 2100 + 3.3, z / 2100 + 1.4);

	return Math.min(0.08 * inland, 3) + hills + peaks;
}

/** A spruce, lit from the right, as brightness in red and cover in green. */
function spruce() {
	const random = seeded(5);

	return paint(512, 1024, (pen) => {
		/** @type {(x: number, y: number, dx: number, dy: number, light: number) => void} */
		const stroke = (x, y, dx, dy, light) => {
			pen.strokeStyle = `rgb(${255 * light} 255 0)`;
			pen.beginPath();
			pen.moveTo(x, y);
			pen.lineTo(x + dx, y + dy);
			pen.stroke();
		};

		pen.fillRect(0, 0, 512, 1024);
		for (let y = 10; y < 1024; y += 8) {
			pen.lineWidth = 2 + y / 55;
			stroke(256, y, 0, 9, 0.05);
		}
		pen.lineWidth = 1.8;
		for (let y = 900; y > 15; y -= random(1, 7)) {
			const around = random(0, Math.PI);
			const length = (8 + 0.245 * y) * random(0.65, 1);

			for (let t = 0; t < 1; t += 0.9 / length) {
				const x = t * length * Math.cos(around);
				const droop = length * (0.75 * t - 0.45 * t ** 3) * (y / 1000);
				const light = (0.15 + 0.6 * t * t) * (1 + 0.5 * Math.cos(around)) * random(0.5, 1.2);

				stroke(256 + x + random(-5, 5), y + droop, random(-9, 9), random(-3, 20 - 12 * t), light);
			}
		}
	});
}

const sprite = { value: spruce() };

/**
 * Trees as cards that face the viewer.
 * @param {{ foot: THREE.Vector3, height: number }[]} trees
 */
export function forest(trees) {
	const random = seeded(trees.length);
	/** @type {Record<string, number[]>} */
	const cards = { position: [], detail: [] };

	for (const { foot, height } of trees.sort((a, b) => b.foot.length() - a.foot.length())) {
		const across = vector(-foot.z, 0, foot.x).setLength(height * random(0.42, 0.56));
		const tone = random();

		for (const corner of [0, 1, 2, 2, 1, 3]) {
			const [u, v] = [corner % 2, corner >> 1];

			cards.position.push(
				...vector(0, v * height, 0)
					.add(foot)
					.addScaledVector(across, u - 0.5)
					.toArray(),
			);
			cards.detail.push(u, v, tone);
		}
	}

	const mesh = shaded(
		triangles(cards),
		`vec2 paint = texture2D(sprite, extra.xy).rg;
		alpha = smoothstep(.15, .75, paint.g);
		vec3 lit = mix(vec3(.26, .42, .2), vec3(.4, .5, .24), extra.z);
		color = hazy(mix(vec3(.04, .09, .08), lit, 1.05 * paint.r / max(paint.g, .01)));`,
		{ sprite },
	);

	Object.assign(mesh.material, { transparent: true, depthWrite: false });
	return mesh;
}

/** @param {number} count */
function farTrees(count) {
	const random = seeded(2);

	return Array.from({ length: count }).flatMap(() => {
		const [radius, angle] = [lerp(70, 1700, random() ** 1.2), random(0, TURN)];
		const [x, z] = [radius * Math.sin(angle), radius * Math.cos(angle)];
		const y = altitude(x, z);

		if (y < 0.8 || rough(x / 130, z / 130) < 0.36) return [];
		return { foot: vector(x, y - EYE_HEIGHT_M - 1, z), height: random(13, 27) };
	});
}

const SKY = `
	vec3 way = normalize(place);
	float up = max(way.y, 0.), sun = max(dot(way, SUN), 0.);
	color = mix(vec3(.2, .43, .8), vec3(.8, .87, .93), exp(-3.6 * up));
	color += vec3(1., .88, .65) * (.2 * pow(sun, 9.) + pow(sun, 900.));
	vec2 aloft = 2.1 * way.xz / (up + .16) + 31.;
	float cloud = rough(aloft).r, sunward = rough(aloft + .14 * SUN.xz).r;
	vec3 white = mix(vec3(.8, .84, .9), vec3(1., .99, .96), smoothstep(-.06, .04, cloud - sunward));
	color = mix(color, white, .92 * smoothstep(.53, .72, cloud) * smoothstep(0., .15, up));`;

const LAND = `
	vec3 broad = rough(place.xz / 260.), fine = rough(vec2(place.x + place.z, .6 * place.y - place.z) / 45.);
	float bare = smoothstep(280., 380., place.y + 420. * (broad.r - .5) + 160. * (fine.r - .5));
	vec3 normal = normalize(normalize(facing) + mix(.3, 1.5, bare) * (fine - .5));
	float snow = smoothstep(590., 640., place.y + 500. * (broad.g - .5) + 900. * (normal.y - .75));
	float woods = smoothstep(700., 1500., length(place)) * smoothstep(.3, .42, broad.b);
	color = mix(vec3(.33, .42, .2) * (.6 + .8 * fine.b), vec3(.13, .24, .14) * (.5 + noise(place.xz / 7.).r), woods);
	color = mix(color, vec3(.47, .46, .45) * (.3 + 1.25 * fine.g), bare);
	color = mix(color, vec3(.97), snow);
	color = hazy(color * (vec3(.4, .47, .62) + vec3(.78, .67, .46) * max(dot(normal, SUN), 0.)));`;

/**
 * @param {THREE.WebGLRenderer} renderer
 * @param {number} size of a face, in pixels
 */
export function bakeLandscape(renderer, size) {
	const camera = new THREE.CubeCamera(10, 30000, size);
	const meshes = [
		shaded(terrain(40, 7500, size / 2, altitude), LAND),
		shaded(new THREE.SphereBufferGeometry(20000), SKY),
		forest(farTrees(12 * size)),
	];

	camera.updateMatrixWorld();
	camera.update(renderer, new THREE.Scene().add(...meshes));
	for (const mesh of meshes) mesh.geometry.dispose();
	return camera.renderTarget.texture;
}
