const PAGE = 50;
const byId = (id) => document.getElementById(id);
const [search, pack, kind, flagged, more] = ["search", "package", "kind", "flagged", "more"].map(byId);
const cards = [...byId("cards").children];
const tiles = [...byId("map").children];
let limit = PAGE;

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  // A package's name finds its folders too.
  const has = (text, word) => text.includes(word) || text.includes(word.replaceAll(".", "/"));
  const found = cards.filter(
    ({ dataset }) =>
      (!kind.value || dataset.kind === kind.value) &&
      (!flagged.checked || "flagged" in dataset) &&
      (!pack.value || dataset.packages.split(" ").includes(pack.value)) &&
      words.every((word) => has(dataset.search, word)),
  );
  const shown = new Set(found.slice(0, limit));
  for (const card of cards) card.hidden = !shown.has(card);
  for (const tile of tiles) tile.setAttribute("aria-pressed", String(tile.value === pack.value));
  more.hidden = found.length <= limit;
  byId("count").value = `${found.length.toLocaleString("en")} of ${cards.length.toLocaleString("en")}`;
  return found;
}

function refilter() {
  limit = PAGE;
  filter();
}

async function unpack({ target: card }) {
  const { packed } = card.dataset;
  if (!packed) return;
  delete card.dataset.packed;
  const bytes = Uint8Array.from(atob(packed), (byte) => byte.charCodeAt(0));
  const html = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  card.insertAdjacentHTML("beforeend", await new Response(html).text());
}

byId("cards").addEventListener("toggle", unpack, true);
byId("filters").addEventListener("input", refilter);
byId("filters").addEventListener("submit", (event) => event.preventDefault());
for (const tile of tiles) {
  tile.addEventListener("click", () => {
    pack.value = pack.value === tile.value ? "" : tile.value;
    refilter();
  });
}
more.addEventListener("click", () => {
  limit += PAGE;
  filter()[limit - PAGE].firstElementChild.focus();
});
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});
filter();
