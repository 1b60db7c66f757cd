/* exported faults */

/** The elements that reach past the window, or hide a part of their text. */
function faults() {
  const hides = (one) =>
    ["hidden", "clip"].includes(getComputedStyle(one).overflow) &&
    (one.scrollWidth > one.clientWidth + 1 || one.scrollHeight > one.clientHeight + 1);
  return [...document.querySelectorAll("body *")]
    .filter((one) => one.textContent.trim() && (one.getBoundingClientRect().right > innerWidth || hides(one)))
    .map((one) => one.textContent.slice(0, 200));
}
