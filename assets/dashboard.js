// The PNG and SVG buttons export in the browser: the server needs no Chrome, and the file matches the screen.
if (!window.polscaleExports) {
  window.polscaleExports = true;
  document.addEventListener("click", (event) => {
    const button = event.target.closest('[class*="st-key-image-"] button');
    if (!button) return;
    const [, format, key] = button.closest('[class*="st-key-image-"]').className.match(/st-key-image-(png|svg)-(\S+)/);
    const chart = document.querySelector(`.st-key-exhibit-${key} .js-plotly-plot`);
    const { width, height } = chart.layout;
    // Browsers draw nothing on a canvas that is over some 16,000 pixels tall.
    const scale = format === "png" ? Math.min(3, 16000 / height) : 1;
    window.Plotly.downloadImage(chart, { format, filename: key, width, height, scale });
  });
}
