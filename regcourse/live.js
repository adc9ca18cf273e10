// Shows the frame that the slider points at. Python drew them all.
function render({ model, el }) {
  el.innerHTML = '<div class="regcourse-figure" role="img"><svg><g></g><g></g></svg><img alt=""></div>';
  const figure = el.firstChild;
  const svg = figure.firstChild;
  const [definitions, frame] = svg.children;
  let film;

  function show() {
    if (!film) return;
    const i = Math.min(model.get("index"), film.frames.length - 1);
    frame.innerHTML = film.frames[i];
    figure.setAttribute("aria-label", film.descriptions[i]);
  }

  async function load() {
    const next = model.get("film");
    const still = Object.assign(new Image(), { src: next.still, alt: "" });
    await still.decode(); // so that both layers change at the same moment
    if (next !== model.get("film")) return;
    film = next;
    figure.lastChild.replaceWith(still);
    svg.setAttribute("viewBox", film.box);
    definitions.innerHTML = film.definitions;
    show();
  }

  model.on("change:index", show);
  model.on("change:film", load);
  load();
}

export default { render };
