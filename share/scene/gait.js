// Where the spider goes and where its feet are, in metres on the table. It draws nothing.

import { LIMBS } from "./anatomy.js";
import { TURN, clamp, lerp, seeded, smoothstep, vector } from "./craft.js";

/** @typedef {import("./three.module.js").Vector3} Vector */

const DISTANCE_M = [1.35, 0.92, 0.57];
const SPAN_M = [0.14, 0.22, 0.34];
/** By amount of movement. `roam` is a share of the distance. */
const TEMPERS = [
	{ speed: 0.05, turn: 1.2, restS: 3.2, roam: 0.12, fidget: 0.25, leap: 0.035 },
	{ speed: 0.12, turn: 2.6, restS: 1.3, roam: 0.22, fidget: 0.6, leap: 0.07 },
	{ speed: 0.28, turn: 5.5, restS: 0.35, roam: 0.33, fidget: 1, leap: 0.12 },
];
const [WALKING, JUMPING] = [1, 2];
const TRAVEL = { speed: 0.24, turn: 4 };
const STRIDE_SPANS = 0.3;
const CROUCH_S = 0.25;
const GRAVITY = 6; // softened, so that the eye can follow a leap
const TICK_S = 1 / 120;
const UP = vector(0, 1, 0);

/** @type {(angle: number) => number} */
const shortest = (angle) => angle - TURN * Math.round(angle / TURN);

/** @type {(value: number, goal: number, seconds: number) => number} */
export const ease = (value, goal, seconds) => lerp(goal, value, Math.exp(-2.5 * seconds));

export class Gait {
	position = vector();
	heading = 0;
	span = 0;
	/** From 0 to 1: how low it is before a leap, and how restless. */
	crouch = 0;
	fidget = 0;
	resting = true;
	/** In an alternating tetrapod, L1, R2, L3 and R4 swing while the other four stand. */
	feet = LIMBS.map((limb) => ({
		limb,
		lag: ((limb.pair + (limb.side > 0 ? 1 : 0)) % 2) / 2 + 0.02 * limb.pair,
		at: vector(),
		from: vector(),
		swinging: false,
	}));

	#random = seeded(8);
	#wanted = { locomotion: 0, movement: 0, closeness: 0, largeness: 0 };
	/** The closeness that it is at, or on its way to. */
	#closeness = 0;
	#velocity = vector();
	#cycle = 0;
	#plan = this.#live();

	/**
	 * @param {import("./link.js").Attributes} attributes
	 * @param {boolean} cut whether to be there at once, and not to walk and grow
	 */
	want({ locomotion = 0, movement = 0, closeness = 0, largeness = 0 }, cut) {
		this.#wanted = { locomotion, movement, closeness, largeness };
		if (!cut) return;
		this.#random = seeded(8);
		this.#plan = this.#live();
		this.#closeness = closeness;
		this.position = this.#home;
		this.heading = 0.35;
		this.crouch = 0;
		this.span = SPAN_M[largeness];
		this.fidget = this.#temper.fidget;
		this.#carryFeet();
	}

	/** @param {number} seconds */
	advance(seconds) {
		const ticks = Math.ceil(seconds / TICK_S);

		for (let i = 0; i < ticks; i++) this.#tick(seconds / ticks);
	}

	get #temper() {
		return TEMPERS[this.#wanted.movement];
	}

	get #summoned() {
		return this.#closeness !== this.#wanted.closeness;
	}

	get #home() {
		return vector(0, 0, -DISTANCE_M[this.#wanted.closeness]);
	}

	/** @param {number} seconds */
	#tick(seconds) {
		const before = this.position.clone();

		this.span = ease(this.span, SPAN_M[this.#wanted.largeness], seconds);
		this.fidget = ease(this.fidget, this.#temper.fidget, seconds);
		this.#plan.next(seconds);
		this.#velocity.subVectors(this.position, before).divideScalar(seconds);
		if (this.position.y > 0 || before.y > 0) this.#carryFeet();
		else this.#step(seconds);
	}

	/**
	 * Its whole life, as a script that is told the length of each tick.
	 * @typedef {Generator<void, void, number>} Plan
	 * @returns {Plan}
	 */
	*#live() {
		for (let side = 1; ; side = -side) {
			yield* this.#rest();
			if (this.#summoned) yield* this.#travel();
			else if (this.#wanted.locomotion === JUMPING) yield* this.#leap(this.#spot(side));
			else if (this.#wanted.locomotion === WALKING)
				yield* this.#walk(this.#spot(side), this.#temper);
			else yield* this.#face(side * this.#random(0.2, 0.9) * this.fidget);
		}
	}

	/**
	 * Somewhere on that side of its home.
	 * @param {number} side
	 */
	#spot(side) {
		const { z } = this.#home;
		const { roam } = this.#temper;

		return vector(
			side * this.#random(0.5, 1) * roam * -z,
			0,
			z * (1 + this.#random(-0.15, 0.3) * roam),
		);
	}

	/** @returns {Plan} */
	*#rest() {
		const { locomotion } = this.#wanted;
		let left = this.#random(0.6, 1.4);

		this.resting = true;
		while (left > 0 && !this.#summoned && locomotion === this.#wanted.locomotion)
			left -= (yield) / this.#temper.restS;
		this.resting = false;
	}

	/** @returns {Plan} */
	*#travel() {
		this.#closeness = this.#wanted.closeness;
		yield* this.#walk(this.#home, TRAVEL);
		yield* this.#face(0);
	}

	/** @type {(heading: number) => Plan} */
	*#face(heading) {
		while (Math.abs(this.#turn(heading, Math.max(this.#temper.turn, 2) * (yield))) > 0.01);
	}

	/** @type {(goal: Vector, pace: typeof TRAVEL) => Plan} */
	*#walk(goal, pace) {
		while (this.position.distanceTo(goal) > 0.01 && !this.#summoned) {
			const seconds = yield;
			const astray = Math.abs(this.#turn(this.#bearing(goal), pace.turn * seconds));
			const forward = vector(0, 0, pace.speed * (1 - smoothstep(astray, 0.1, 0.8)));

			this.position.addScaledVector(forward.applyAxisAngle(UP, this.heading), seconds);
		}
	}

	/** @type {(goal: Vector) => Plan} */
	*#leap(goal) {
		yield* this.#face(this.#bearing(goal));
		while (this.crouch < 1) this.crouch += (yield) / CROUCH_S;
		this.crouch = 0;

		const from = this.position.clone();
		const height = this.#temper.leap + 0.15 * this.span;
		const flightS = Math.sqrt((8 * height) / GRAVITY);

		for (let t = 0; t < 1; ) {
			t = Math.min(1, t + (yield) / flightS);
			this.position.lerpVectors(from, goal, t).setY(4 * height * t * (1 - t));
		}
		for (this.crouch = 1; this.crouch > 0; ) this.crouch -= (yield) / CROUCH_S;
		yield* this.#face(0);
	}

	/** @param {Vector} goal */
	#bearing(goal) {
		return Math.atan2(goal.x - this.position.x, goal.z - this.position.z);
	}

	/**
	 * Returns the angle that is still to go.
	 * @param {number} heading
	 * @param {number} most
	 */
	#turn(heading, most) {
		this.heading += clamp(shortest(heading - this.heading), -most, most);
		return shortest(heading - this.heading);
	}

	/** @param {import("./anatomy.js").Limb} limb */
	#stance(limb) {
		const reach = limb.rest.clone().multiplyScalar(this.span);

		return reach.applyAxisAngle(UP, this.heading).add(this.position);
	}

	/** In the air the front legs reach up and the others trail. */
	#carryFeet() {
		for (const foot of this.feet) {
			const raised = Math.min(this.position.y, 0.2 * this.span) * (foot.limb.pair < 3 ? 1 : -0.5);

			foot.at.copy(this.#stance(foot.limb)).y += raised;
			foot.swinging = false;
			foot.from.copy(foot.at);
		}
	}

	/**
	 * A foot that stands never slides. The cycle runs only as fast as the legs fall behind.
	 * @param {number} seconds
	 */
	#step(seconds) {
		const stride = STRIDE_SPANS * this.span;
		const strain = Math.max(
			...this.feet.map((foot) => foot.at.distanceTo(this.#stance(foot.limb))),
		);
		const settled = strain < 0.12 * stride && this.feet.every((foot) => foot.at.y === 0);
		const hz = settled
			? 0
			: Math.max(this.#velocity.length() / stride, 1 + 9 * (strain / stride) ** 2);

		this.#cycle += hz * seconds;
		for (const foot of this.feet) {
			const t = ((this.#cycle + foot.lag) % 1) / 0.42;

			if (t < 1 && !foot.swinging) foot.from.copy(foot.at);
			foot.swinging = t < 1;
			foot.at.y = 0;
			if (!foot.swinging || settled) continue;

			const goal = this.#stance(foot.limb).addScaledVector(this.#velocity, 0.28 / hz);
			const lift = Math.min(0.07 * this.span, 0.6 * foot.from.distanceTo(goal));

			foot.at.lerpVectors(foot.from, goal, smoothstep(t, 0, 1));
			foot.at.y = lift > 0.01 * this.span ? lift * Math.sin(Math.PI * t) : 0;
		}
	}
}
