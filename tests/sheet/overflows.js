// Lays each of `pages` out `width` pixels wide, and reports what doesn't fit.
function overflows(html) {
  const frame = document.body.appendChild(document.createElement("iframe"));
  frame.style = `width: ${width}px; height: 640px; border: 0`;
  const page = frame.contentDocument;
  page.write(html);
  page.close();

  const found = page.documentElement.scrollWidth > width ? ["the page"] : [];
  const name = (element) => `${element.tagName}.${element.className}: ${element.textContent.slice(0, 40)}`;
  for (const element of page.body.querySelectorAll("*")) {
    // A chart may slide inside its frame.
    if (!element.closest(".chart") && element.getBoundingClientRect().right > width + 0.5) found.push(name(element));
  }
  for (const face of page.querySelectorAll(".face")) {
    if (face.scrollHeight > face.clientHeight + 1 || face.scrollWidth > face.clientWidth + 1) found.push(name(face));
  }
  for (const card of page.querySelectorAll(".card")) {
    const box = card.getBoundingClientRect();
    const size = [box.width, box.height].map((pixels) => Math.round((pixels * 25.4) / 96)).join();
    if (size !== "63,88") found.push(`a card of ${size} mm`);
  }
  return found;
}

const report = document.createElement("output");
report.textContent = JSON.stringify(pages.map(overflows));
document.body.replaceChildren(report);
