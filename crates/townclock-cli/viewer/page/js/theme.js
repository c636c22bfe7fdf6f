// Light and dark, and the theme's colours for the canvas.

import { byId, h } from "./dom.js";
import { redraw } from "./view.js";
import { SOURCES } from "./words.js";

const NAMES = [
  ...SOURCES,
  "gap",
  "paper",
  "ink",
  "soft",
  "edge",
  "accent",
  "bad",
  "void",
  "floor",
  "rough",
  "upstairs",
  "wall",
  "wall-edge",
  "door",
];
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/** @type {Record<string, string>} A new object whenever the theme changes. */
export let colours = {};
export let fontFamily = "sans-serif";

export function startTheme() {
  const root = document.documentElement;
  root.dataset.theme = localStorage.getItem("theme") ?? "";
  byId("theme").addEventListener("click", () => {
    const isDark = root.dataset.theme ? root.dataset.theme === "dark" : prefersDark.matches;
    root.dataset.theme = isDark ? "light" : "dark";
    localStorage.setItem("theme", root.dataset.theme);
    readColours();
  });
  prefersDark.addEventListener("change", readColours);
  readColours();
}

function readColours() {
  const probe = document.body.appendChild(h("i"));
  const read = (/** @type {string} */ name) => {
    probe.style.color = `var(--${name})`;
    return [name, getComputedStyle(probe).color];
  };
  colours = Object.fromEntries(NAMES.map(read));
  fontFamily = getComputedStyle(probe).fontFamily;
  probe.remove();
  redraw();
}

/**
 * @param {string} colour As `rgb(1, 2, 3)`.
 * @returns {number[]}
 */
export const channels = (colour) => (colour.match(/[\d.]+/g) ?? []).slice(0, 3).map(Number);

/**
 * @param {string} colour
 * @param {number} opacity
 */
export const faint = (colour, opacity) => `rgb(${channels(colour).join(" ")} / ${opacity})`;

/**
 * @param {number[]} from
 * @param {number[]} to
 * @param {number} share
 */
export const mix = (from, to, share) =>
  from.map((channel, index) => Math.round(channel + (to[index] - channel) * share));
