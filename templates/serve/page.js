// Sends the form to the server, which reaches every verdict, and shows its answer.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode | null} within
 */
function find(selector, type, within = document) {
  const found = within?.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

const form = find("form", HTMLFormElement);
const answer = find("main", HTMLElement);
const problem = find("[role=alert]", HTMLElement);
const probability = find("[name=probability]", HTMLInputElement);
const threshold = find("[name=threshold]", HTMLInputElement);
const margin = find("[name=margin]", HTMLInputElement);
const sliders = [probability, threshold, margin];
const sides = [...form.querySelectorAll(".text")].map((side) => ({
  label: find("label", HTMLLabelElement, side).textContent,
  upload: find("input", HTMLInputElement, side),
  code: find("textarea", HTMLTextAreaElement, side),
}));
let latest = new AbortController();

/** Ends the request under way, so that an answer never describes other texts than those shown. */
function show(html = "", error = "") {
  latest.abort();
  answer.innerHTML = html;
  answer.ariaBusy = "false";
  problem.textContent = error;
}

async function compare() {
  latest.abort();
  latest = new AbortController();
  const { signal } = latest;
  answer.ariaBusy = "true";
  const body = JSON.stringify({
    texts: sides.map(({ label, upload, code }) => ({
      name: upload.files?.[0]?.name ?? label,
      code: code.value,
    })),
    ...Object.fromEntries(sliders.map((slider) => [slider.name, slider.valueAsNumber])),
  });
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch("compare", { method: "POST", headers, body, signal });
    const text = await response.text();
    if (response.ok) show(text);
    else show("", `Cannot compare: ${text || response.statusText}.`);
  } catch {
    if (!signal.aborted) show("", "The server does not answer. Is twinlens serve still running?");
  }
}

/** @param {(typeof sides)[number]} side */
function load({ upload, code }) {
  const file = upload.files?.[0];
  if (!file) return;
  const refuse = (/** @type {string} */ reason) => {
    upload.value = "";
    show("", `${file.name} ${reason}.`);
  };
  const limit = Number(form.dataset.maxBytes);
  if (file.size > limit) return refuse(`is larger than the limit of ${limit / 2 ** 20} MB`);
  // Unlike File.text, this honours a byte-order mark for UTF-16.
  const reader = new FileReader();
  reader.onerror = () => refuse("cannot be read");
  reader.onload = () => {
    code.value = String(reader.result);
    show();
  };
  reader.readAsText(file);
}

function showValues() {
  for (const slider of sliders) {
    find("output", HTMLOutputElement, slider.parentElement).value = slider.valueAsNumber.toFixed(2);
  }
}

for (const side of sides) {
  side.upload.addEventListener("change", () => load(side));
  side.code.addEventListener("input", () => {
    side.upload.value = "";
    show();
  });
  side.code.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    side.upload.files = event.dataTransfer.files;
    load(side);
  });
}

for (const slider of sliders) {
  slider.addEventListener("input", () => {
    slider.value = slider.valueAsNumber.toFixed(2);
    // The threshold is never above the margin: each pushes the other along.
    if (threshold.valueAsNumber > margin.valueAsNumber) {
      (slider === margin ? threshold : margin).value = slider.value;
    }
    showValues();
  });
  slider.addEventListener("change", () => {
    if (form.checkValidity()) void compare();
  });
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  void compare();
});
showValues();
