// What floats over the page: the tooltip, passing messages and menus.

import { byId, clamp, fill, prose, write } from "./dom.js";

const TOAST_MILLIS = 7000;
let toastTimer = 0;

/**
 * @param {string | null | undefined} text Nothing hides it.
 * @param {{clientX: number, clientY: number}} [at]
 */
export function showTip(text, at) {
  const tip = byId("tip");
  tip.hidden = !text || !at;
  if (!text || !at) return;
  write(tip, text);
  const x = clamp(at.clientX + 12, 4, innerWidth - tip.offsetWidth - 4);
  tip.style.translate = `${x}px ${Math.max(4, at.clientY - tip.offsetHeight - 12)}px`;
}

/** @param {string} text */
export function toast(text) {
  fill(byId("toast"), prose(text));
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(clearToast, TOAST_MILLIS);
}

export const clearToast = () => fill(byId("toast"));

/**
 * Has a popover open beside its button, on whichever side has more room.
 * @param {HTMLElement} menu
 * @param {HTMLElement} button
 * @param {() => void} prepare
 */
export function attachMenu(menu, button, prepare) {
  menu.addEventListener("beforetoggle", (event) => {
    if (event.newState !== "open") return;
    const box = button.getBoundingClientRect();
    const opensUp = box.top > innerHeight / 2;
    menu.style.left = `${box.left}px`;
    menu.style.top = opensUp ? "auto" : `${box.bottom + 4}px`;
    menu.style.bottom = opensUp ? `${innerHeight - box.top + 4}px` : "auto";
    prepare();
  });
}
