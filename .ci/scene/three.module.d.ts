// The server gives Debian's three.js this name. The npm package is here only for its types.
export * from "three";
