// Text fields that show a value, and in which another can be typed.

import { clearToast, toast } from "./floating.js";
import { causeOf } from "./server.js";

/**
 * Enter takes what was typed, and Escape drops it. Both give the keys back to the page.
 * @param {HTMLInputElement} field
 * @param {() => string} current The value that is in force.
 * @param {(text: string) => unknown} take If it throws or rejects, the cause is shown and the field is put back.
 */
export function editInPlace(field, current, take) {
  field.addEventListener("keydown", (event) => {
    if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
    event.preventDefault();
    if (event.key === "Escape") field.value = current();
    field.blur();
  });
  field.addEventListener("change", async () => {
    clearToast();
    try {
      await take(field.value);
    } catch (error) {
      toast(causeOf(error));
      field.value = current();
    }
  });
  return field;
}
