// The graph of the pipeline, and the timeline of its refreshes.

import {clip, link, svg, time} from './view.js';

const NODE = {width: 200, height: 46, across: 262, down: 60};

/** Puts each node in the column after the last of its inputs, near those inputs' rows. */
function layOut(nodes) {
  const byName = new Map(nodes.map(node => [node.name, node]));
  const depths = new Map();
  const depth = node => {
    if (!depths.has(node)) {
      depths.set(node, 0);
      depths.set(node, Math.max(0, ...node.inputs.map(name => depth(byName.get(name)) + 1)));
    }
    return depths.get(node);
  };
  const columns = [];
  nodes.forEach(node => (columns[depth(node)] ??= []).push(node));

  const places = new Map();
  const pull = node => node.inputs.reduce((sum, name) => sum + (places.get(name)?.y ?? 0), 0) / (node.inputs.length || 1);
  columns.forEach((column, i) => {
    let free = 2;
    for (const node of column.sort((a, b) => pull(a) - pull(b))) {
      const y = Math.max(free, pull(node));
      places.set(node.name, {x: 2 + i * NODE.across, y});
      free = y + NODE.down;
    }
  });
  return places;
}

/** An edge that passes other columns runs along the gap below its start, and not behind their nodes. */
function edge(from, to) {
  const gap = NODE.across - NODE.width;
  const bend = (x, y1, y2) => `C${x + gap / 2},${y1} ${x + gap / 2},${y2} ${x + gap - 7},${y2}`;
  const [x, y1, y2] = [from.x + NODE.width, from.y + NODE.height / 2, to.y + NODE.height / 2];
  const lane = y1 + NODE.down / 2;
  const path = to.x - from.x > NODE.across
    ? `${bend(x, y1, lane)} H${to.x - gap} ${bend(to.x - gap, lane, y2)}`
    : bend(x, y1, y2);
  return svg('path', {class: 'edge', d: `M${x},${y1} ${path}`, 'marker-end': 'url(#arrow)'});
}

/** A node has a name, a label, a note, a tone, and the names of its inputs, which are nodes too. */
export function graph(nodes, selected) {
  const places = layOut(nodes);
  const extent = axis => Math.max(0, ...[...places.values()].map(place => place[axis]));
  return svg('svg', {width: extent('x') + NODE.width + 2, height: extent('y') + NODE.down},
    svg('marker', {id: 'arrow', markerWidth: 6, markerHeight: 6, refX: 1, refY: 3, orient: 'auto'},
      svg('path', {d: 'M0,0 L6,3 L0,6 z'})),
    nodes.flatMap(node => node.inputs.map(input => edge(places.get(input), places.get(node.name)))),
    nodes.map(node => {
      const {x, y} = places.get(node.name);
      const chosen = node.name === selected;
      return svg('a', {class: `node ${node.tone} ${chosen ? 'selected' : ''}`, href: chosen ? '#' : link(node.name)},
        svg('title', {}, node.name),
        svg('rect', {x, y, width: NODE.width, height: NODE.height, rx: 6}),
        svg('text', {x: x + 10, y: y + 19}, clip(node.label, 21)),
        svg('text', {x: x + 10, y: y + 36, class: 'faint'}, node.note));
    }));
}

/** A mark has a lane and its label, a start and an end in milliseconds, a tone and a title. */
export function timeline(marks, now, width) {
  const [left, pitch] = [210, 20];
  const lanes = [...new Set(marks.map(mark => mark.lane))].sort();
  const first = Math.min(now - 1000, ...marks.map(mark => mark.start));
  const x = millis => left + (width - left - 4) * (Math.min(millis, now) - first) / (now - first);
  const y = lane => lanes.indexOf(lane) * pitch + 10;
  const foot = lanes.length * pitch + 12;
  return svg('svg', {width, height: foot + 12},
    lanes.flatMap(lane => [
      svg('text', {x: 0, y: y(lane) + 4}, clip(marks.find(mark => mark.lane === lane).label, 24)),
      svg('line', {class: 'lane', x1: left, x2: width, y1: y(lane), y2: y(lane)})]),
    marks.map(mark => svg('rect', {
      class: `mark ${mark.tone}`, x: x(mark.start), y: y(mark.lane) - 6, rx: 2,
      width: Math.max(4, x(mark.end) - x(mark.start)), height: 12,
    }, svg('title', {}, mark.title))),
    svg('text', {class: 'faint', x: left, y: foot}, time(first)),
    svg('text', {class: 'faint', x: width, y: foot, 'text-anchor': 'end'}, 'now'));
}
