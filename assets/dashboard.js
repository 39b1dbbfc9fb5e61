// The PNG and SVG buttons export in the browser, so the server needs no Chrome. A chart's `meta` has their size.
if (!window.polscaleExports) {
  window.polscaleExports = true;

  const crc32 = (bytes) =>
    ~bytes.reduce((crc, byte) => {
      crc ^= byte;
      for (let bit = 0; bit !== 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
      return crc;
    }, -1);

  // A browser's PNG does not say its resolution. That goes in a pHYs chunk, after the 33 bytes of header.
  const withResolution = (png, pixelsPerMetre) => {
    const chunk = new Uint8Array(21);
    const fields = new DataView(chunk.buffer);
    fields.setUint32(0, 9);
    chunk.set(new TextEncoder().encode("pHYs"), 4);
    fields.setUint32(8, pixelsPerMetre);
    fields.setUint32(12, pixelsPerMetre);
    fields.setUint8(16, 1);
    fields.setUint32(17, crc32(chunk.subarray(4, 17)));
    return [png.subarray(0, 33), chunk, png.subarray(33)];
  };

  const imageParts = async (chart, format) => {
    const { width, height, scale, millimetres_per_pixel: millimetres } = chart.layout.meta;
    const options = { format, width, height, scale: format === "png" ? scale : 1, imageDataOnly: true };
    const image = await window.Plotly.toImage(chart, options);
    if (format === "svg") {
      const printed = (_, side, pixels) => ` ${side}="${(pixels * millimetres).toFixed(1)}mm"`;
      const sized = (tag) => tag.replace(/ (width|height)="([\d.]+)"/g, printed);
      return [millimetres ? image.replace(/^[^>]*/, sized) : image];
    }
    const png = Uint8Array.from(atob(image), (letter) => letter.charCodeAt(0));
    return millimetres ? withResolution(png, Math.round((1000 * scale) / millimetres)) : [png];
  };

  document.addEventListener("click", async (event) => {
    const button = event.target.closest('[class*="st-key-image-"] button');
    if (!button) return;
    const [, format, key] = button.closest('[class*="st-key-image-"]').className.match(/st-key-image-(png|svg)-(\S+)/);
    const parts = await imageParts(document.querySelector(`.st-key-exhibit-${key} .js-plotly-plot`), format);
    const href = URL.createObjectURL(new Blob(parts, { type: format === "png" ? "image/png" : "image/svg+xml" }));
    Object.assign(document.createElement("a"), { href, download: `${key}.${format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  });
}

// A text area sends its text only on Ctrl+Enter or when left. The poles' first matches should follow the typing.
if (!window.polscalePoles) {
  window.polscalePoles = true;
  let pause;
  document.addEventListener("input", (event) => {
    if (!event.target.matches('[class*="st-key-pole-"] textarea')) return;
    clearTimeout(pause);
    const send = new KeyboardEvent("keydown", { key: "Enter", keyCode: 13, ctrlKey: true, metaKey: true, bubbles: true });
    if (!event.isComposing) pause = setTimeout(() => event.target.dispatchEvent(send), 900);
  });
}
