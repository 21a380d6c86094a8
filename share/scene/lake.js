// The calm scene: a grassy shore of a mountain lake.

import * as THREE from "./three.module.js";
import { TURN, clamp, rough, sculpt, seeded, smoothstep, triangles, vector } from "./craft.js";
import { EYE_HEIGHT_M, bakeLandscape, forest, shaded, terrain } from "./landscape.js";

/** Under the horizon is water: each ripple tilts the mirror, which is stronger at a slant. */
const BACKDROP = `
	vec3 way = normalize(place - cameraPosition);
	if (way.y > -.003) {
		color = textureCube(view, way).rgb;
	} else {
		vec2 spot = cameraPosition.xz + way.xz * (${EYE_HEIGHT_M} + cameraPosition.y) / -way.y;
		vec2 ripple = noise(spot * vec2(.5, 1.4) + time * vec2(.05, -.35)).rg
			+ noise(spot * vec2(1.7, 4.3) + time * vec2(-.25, -.55)).rg - 1.;
		float near = smoothstep(0., .2, -way.y);
		ripple *= .002 + .035 * near;
		vec3 mirrored = textureCube(view, vec3(way.x + .5 * ripple.x, abs(ripple.y - way.y), way.z)).rgb;
		color = mix(vec3(.07, .22, .24), mirrored, .2 + .7 * pow(1. + way.y, 3.));
	}`;

const GROUND = `
	float height = place.y + ${EYE_HEIGHT_M};
	vec3 fine = noise(place.xz * 34.), broad = noise(place.xz * .8);
	vec3 shingle = vec3(.56, .52, .45) * (.65 + .55 * fine.r) * mix(.6, 1., smoothstep(0., .06, height));
	vec3 turf = mix(vec3(.17, .27, .09), vec3(.3, .4, .14), .6 * broad.r + .4 * fine.g);
	color = mix(shingle, turf, smoothstep(.04, .1, height + .1 * (broad.g - .5)));
	alpha = smoothstep(-.3, .02, height);`;

const ROCK = `
	vec3 grain = (rough(5. * place.xy) + rough(5. * place.zy + 9.) + rough(5. * place.xz)) / 2. - .25;
	vec3 normal = normalize(normalize(facing) + .7 * (grain - .5));
	color = mix(vec3(.55, .53, .5), vec3(.42, .47, .28), .6 * smoothstep(.5, .7, grain.g)) * (.6 + .7 * grain.r);
	color *= vec3(.4, .44, .52) + vec3(.7, .63, .5) * max(dot(normal, SUN), 0.);
	float height = place.y + ${EYE_HEIGHT_M};
	color *= mix(.45, 1., smoothstep(.02, .08, height));
	// The part under water stands in for a reflection.
	if (height < 0.) alpha = .7 * smoothstep(-.45, 0., height + .03 * sin(90. * height + 2. * time));`;

const GRASS =
	"color = mix(vec3(.12, .22, .07), mix(vec3(.4, .58, .2), vec3(.72, .72, .36), extra.y), extra.x);";
const BREEZE =
	"place.x += extra.x * extra.x * .04 * sin(1.1 * time + .7 * place.x + place.z + 3. * extra.y);";

/**
 * A bay that opens straight ahead.
 * @type {(x: number, z: number) => number}
 */
function shore(x, z) {
	const inland =
		z + 7.4 + 30 * smoothstep(Math.abs(x + 1), 1, 26) + 3 * (rough(x / 4, z / 4) - 0.5);

	return Math.max(-1, 0.8 * Math.tanh(inland / 6));
}

/** @type {(x: number, z: number) => THREE.Vector3} */
const onShore = (x, z) => vector(x, shore(x, z) - EYE_HEIGHT_M, z);

/** @param {number} count */
function grass(count) {
	const random = seeded(6);
	/** @type {Record<string, number[]>} */
	const blades = { position: [], detail: [] };

	for (let i = 0; i < count; i++) {
		const [radius, angle] = [1 + 24 * random() ** 1.5, random(0, TURN)];
		const root = onShore(radius * Math.sin(angle), radius * Math.cos(angle));
		const patch = rough(root.x, root.z);
		const across = vector(-root.z, 0, root.x).setLength(0.004 + 0.0012 * radius);
		const tip = vector(random(-0.3, 0.3), 1, random(-0.3, 0.3)).multiplyScalar(
			patch * random(0.15, 0.55),
		);
		const tone = patch * random(0.2, 1.5);

		if (root.y + EYE_HEIGHT_M < random(0.03, 0.14)) continue;
		for (const offset of [across, across.clone().negate(), tip]) {
			blades.position.push(...offset.clone().add(root).toArray());
			blades.detail.push(offset === tip ? 1 : 0.2, tone, 0);
		}
	}
	return triangles(blades);
}

/** @type {(where: number[]) => THREE.BufferGeometry} */
function boulder([x, z, size]) {
	const centre = onShore(x, z).max(vector(x, -EYE_HEIGHT_M, z));

	return sculpt(new THREE.SphereBufferGeometry(1, 24, 16).rotateY(Math.PI / -2), (point) => {
		point.multiplyScalar(
			size * (0.55 + 0.8 * rough(1.3 * point.x + point.y + x, 1.3 * point.z + z)),
		);
		point.setY(0.65 * point.y).add(centre);
	});
}

function nearTrees() {
	const random = seeded(4);

	return Array.from({ length: 110 }).flatMap(() => {
		const [radius, angle] = [random(22, 48), random(0, TURN)];
		const foot = onShore(radius * Math.sin(angle), radius * Math.cos(angle));

		return foot.y + EYE_HEIGHT_M > 0.1 ? { foot, height: random(7, 15) } : [];
	});
}

const BOULDERS = [
	[-3.4, -8.6, 0.6],
	[-2.4, -8.1, 0.28],
	[4.2, -11.6, 0.75],
	[3.2, -11.2, 0.3],
	[-7, -14, 0.9],
];

export class Lake {
	scene = new THREE.Scene();
	pitch = 0;
	#time = { value: 0 };

	/**
	 * @param {THREE.WebGLRenderer} renderer
	 * @param {number} pixelHeight of the display, which sets the detail that is worth building
	 */
	constructor(renderer, pixelHeight) {
		const size = THREE.Math.ceilPowerOfTwo(clamp(2 * pixelHeight, 256, 2048));
		const time = this.#time;
		const view = { value: bakeLandscape(renderer, size) };
		const ground = shaded(terrain(0.3, 60, 120, shore), GROUND);
		const rocks = BOULDERS.map((where) => shaded(boulder(where), ROCK, { time }));

		for (const mesh of [ground, ...rocks])
			Object.assign(mesh.material, { transparent: true, side: THREE.FrontSide });
		ground.renderOrder = -1;
		this.scene.add(
			shaded(new THREE.SphereBufferGeometry(900), BACKDROP, { time, view }),
			ground,
			shaded(grass(45 * size), GRASS, { time }, BREEZE),
			forest(nearTrees()),
			...rocks,
		);
	}

	/** @param {number} seconds */
	advance(seconds) {
		this.#time.value += seconds;
	}
}
