// Draws the picture in `#data`, and lets a reader search it and walk along its edges.
'use strict';

const byId = (/** @type {string} */ id) => /** @type {any} */ (document.getElementById(id));
const { picture, captions, layout, note } = JSON.parse(byId('data').textContent);
const [canvas, scene, search, panel] = ['canvas', 'scene', 'search', 'panel'].map(byId);
const view = { x: 0, y: 0, scale: 1 };

/**
 * Text goes in as text, never as markup.
 * @param {Element} parent
 * @param {string} name
 * @param {Record<string, unknown>} [attributes]
 * @param {string} [text]
 */
function add(parent, name, attributes = {}, text = '') {
  const element = document.createElementNS(parent.namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.textContent = text;
  return parent.appendChild(element);
}

/** Joins an edge's level runs with bends. @param {number[][]} runs */
function curve(runs) {
  const steps = runs.map(([start, end, y], at) => {
    if (at === 0) return `M${start} ${y}H${end}`;
    const [, lastEnd, lastY] = runs[at - 1];
    const half = (lastEnd + start) / 2;
    return `C${half} ${lastY} ${half} ${y} ${start} ${y}H${end}`;
  });
  return steps.join('');
}

const arrows = picture.edges.map((edge, at) =>
  add(scene, 'path', {
    class: edge.inferred ? 'edge inferred' : 'edge',
    d: curve(layout.routes[at]),
    'stroke-width': Math.min(4, 1 + Math.log10(edge.count)),
  }),
);

const boxes = picture.nodes.map((node, at) => {
  const [x, y, width, height] = layout.boxes[at];
  const box = add(scene, 'g', { class: 'node', transform: `translate(${x} ${y})`, tabindex: 0, role: 'button' });
  box.classList.toggle('focus', node.isFocus);
  box.classList.toggle('minor', node.role !== 'product');
  add(box, 'rect', { x: -width / 2, y: -height / 2, width, height, rx: 6 });
  add(box, 'text', {}, captions[at]);
  box.addEventListener('click', () => select(at));
  box.addEventListener('keydown', (event) => event.key === 'Enter' && select(at));
  return box;
});

/**
 * @param {string} heading
 * @param {{ at: number, remark?: string }[]} items
 */
function list(heading, items) {
  add(panel, 'h3', {}, `${heading} (${items.length})`);
  for (const { at, remark = '' } of items) {
    add(panel, 'button', {}, captions[at] + remark).addEventListener('click', () => reveal(at));
  }
}

/** @param {number} at */
function select(at) {
  const node = picture.nodes[at];
  const touches = (edge) => edge.source === at || edge.target === at;
  const near = new Set([at, ...picture.edges.filter(touches).flatMap((edge) => [edge.source, edge.target])]);
  boxes.forEach((box, other) => mark(box, { selected: other === at, dim: !near.has(other) }));
  picture.edges.forEach((edge, other) => mark(arrows[other], { near: touches(edge), dim: !touches(edge) }));

  panel.replaceChildren();
  add(panel, 'h2', {}, node.label);
  for (const line of [`${node.kind}, ${node.place}`, node.detail]) add(panel, 'p', {}, line);
  const ends = (own, far) =>
    picture.edges
      .filter((edge) => edge[own] === at)
      .map((edge) => ({
        at: edge[far],
        remark: (edge.count > 1 ? ` ×${edge.count}` : '') + (edge.inferred ? ' (inferred)' : ''),
      }));
  list('Edges drawn into it', ends('target', 'source'));
  list('Edges drawn out of it', ends('source', 'target'));
}

/** Lists the nodes that have every word of the search, and gives their positions. */
function filter() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const fits = ({ label, place }) => words.every((word) => `${label} ${place}`.toLowerCase().includes(word));
  const found = picture.nodes.flatMap((node, at) => (fits(node) ? [at] : []));
  const isSearching = words.length > 0;
  boxes.forEach((box, at) => mark(box, { match: isSearching && found.includes(at), dim: !found.includes(at) }));
  arrows.forEach((arrow) => mark(arrow, { dim: isSearching }));
  panel.replaceChildren();
  list(
    isSearching ? 'Matches' : 'Nodes',
    found.map((at) => ({ at })),
  );
  return found;
}

/**
 * @param {Element} element
 * @param {Record<string, boolean>} states those that are left out are off
 */
function mark(element, states) {
  for (const state of ['selected', 'near', 'match', 'dim']) element.classList.toggle(state, states[state] === true);
}

/**
 * Puts a point of the scene at a point of the canvas.
 * @param {number[]} inScene
 * @param {number[]} onCanvas
 * @param {number} scale
 */
function place([x, y], [left, top], scale) {
  Object.assign(view, { x: left - x * scale, y: top - y * scale, scale });
  scene.setAttribute('transform', `translate(${view.x} ${view.y}) scale(${scale})`);
}

const middle = () => [canvas.clientWidth / 2, canvas.clientHeight / 2];

function fit() {
  const { x, y, width, height } = scene.getBBox();
  const scale = Math.min(1.25, canvas.clientWidth / (width + 40), canvas.clientHeight / (height + 40));
  place([x + width / 2, y + height / 2], middle(), scale);
}

/** Selects a node, and brings it into sight if it is not legible where it is. @param {number} at */
function reveal(at) {
  select(at);
  const [box, frame] = [boxes[at], canvas].map((element) => element.getBoundingClientRect());
  const isInside = box.left > frame.left && box.right < frame.right && box.top > frame.top && box.bottom < frame.bottom;
  if (!isInside || view.scale < 0.6) place(layout.boxes[at], middle(), Math.max(view.scale, 1));
}

function clear() {
  search.value = '';
  filter();
}

let dragged = 0;
canvas.addEventListener('pointerdown', () => (dragged = 0));
canvas.addEventListener('pointermove', ({ buttons, movementX, movementY }) => {
  if (buttons !== 1) return;
  dragged += Math.hypot(movementX, movementY);
  place([0, 0], [view.x + movementX, view.y + movementY], view.scale);
});
canvas.addEventListener('click', ({ target }) => target === canvas && dragged < 4 && clear());
canvas.addEventListener('wheel', (event) => {
  event.preventDefault();
  const frame = canvas.getBoundingClientRect();
  const [left, top] = [event.clientX - frame.left, event.clientY - frame.top];
  const scale = Math.min(4, Math.max(0.05, view.scale * (event.deltaY < 0 ? 1.12 : 1 / 1.12)));
  place([(left - view.x) / view.scale, (top - view.y) / view.scale], [left, top], scale);
});
search.addEventListener('input', filter);
search.addEventListener('keydown', ({ key }) => key === 'Enter' && filter().slice(0, 1).forEach(reveal));
document.addEventListener('keydown', (event) => {
  if (event.key === 'Escape') clear();
  if (event.key !== '/' || event.target === search) return;
  event.preventDefault();
  search.focus();
});
byId('fit').addEventListener('click', fit);
window.addEventListener('resize', fit);

document.title = byId('title').textContent = picture.title;
byId('note').textContent = note;
filter();
fit();
