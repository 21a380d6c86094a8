// As much of WebXR as the page uses, for a browser that has no headset. Tests steer `headset`.

const shifted = (x) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1];
const projectionMatrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1.00005, -1, 0, 0, -0.1, 0];
const views = [0, 1].map((eye) => ({
	eye,
	projectionMatrix,
	transform: { inverse: { matrix: shifted(eye ? -0.03 : 0.03) } },
}));

window.XRWebGLLayer = class {
	framebuffer = null;

	constructor(session, gl, { framebufferScaleFactor = 1 } = {}) {
		this.scale = framebufferScaleFactor;
		this.getViewport = ({ eye }) => {
			const width = gl.drawingBufferWidth / 2;

			return { x: eye * width, y: 0, width, height: gl.drawingBufferHeight };
		};
	}
};

window.headset = Object.assign(new EventTarget(), {
	visibilityState: "visible",
	inputSources: [{ gamepad: { axes: [0, 0, 0, 0], buttons: [] } }],
	frames: 0,
	updateRenderState: (state) => (window.headset.renderState = state),
	requestReferenceSpace: async () => ({}),
	requestAnimationFrame: (callback) =>
		setTimeout(() => {
			window.headset.frames++;
			callback(performance.now(), { getViewerPose: () => ({ views }), getPose: () => null });
		}, 100),
	fire: (type) => window.headset.dispatchEvent(new Event(type)),
});

Object.defineProperty(navigator, "xr", {
	value: { isSessionSupported: async () => true, requestSession: async () => window.headset },
});
