/* exported faults */

/** The texts whose contrast is below the 4.5 to 1 of WCAG, which leaves out buttons that are switched off. */
function faults() {
  const pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = (layers) => {
    for (const colour of layers) {
      pixel.fillStyle = colour;
      pixel.fillRect(0, 0, 1, 1);
    }
    const [red, green, blue] = [...pixel.getImageData(0, 0, 1, 1).data]
      .map((value) => value / 255)
      .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const behind = (one) => (one ? [...behind(one.parentElement), getComputedStyle(one).backgroundColor] : []);
  const hasText = (one) => [...one.childNodes].some((child) => child.nodeValue?.trim());
  return [...document.querySelectorAll("body :not([aria-disabled], option, noscript)")]
    .filter(hasText)
    .flatMap((one) => {
      const both = [luminance(behind(one)), luminance([getComputedStyle(one).color])];
      const ratio = (Math.max(...both) + 0.05) / (Math.min(...both) + 0.05);
      return ratio < 4.5 ? [`${ratio.toFixed(2)}: ${one.textContent.slice(0, 200)}`] : [];
    });
}
