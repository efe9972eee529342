import { library } from '../../libraries/library.js';
import type { FlowGraph, GraphEdge, GraphNode } from '../../plan/graph.js';
import { displayWidth } from '../view.js';
import { markup, type Markup, type Tone } from './markup.js';

interface Point {
  x: number;
  y: number;
}

type Box = Point & { width: number; height: number };

const LONGEST_LABEL = 30;

function shortened(text = ''): string {
  let kept = '';
  for (const char of text) {
    if (displayWidth(kept) >= LONGEST_LABEL) return `${kept}…`;
    kept += char;
  }
  return kept;
}

// The reader's font is unknown, so widths are generous guesses for its size in the style sheet.
const labelWidth = (text: string): number => displayWidth(shortened(text)) * 8;
const detailWidth = (text = ''): number => displayWidth(shortened(text)) * 6.2;

const rect = ({ x, y, width, height }: Box, radius: number): Markup =>
  markup`<rect x="${Math.round(x - width / 2)}" y="${Math.round(y - height / 2)}" width="${Math.round(width)}" height="${height}" rx="${radius}"/>`;

const text = ({ x, y }: Point, content: string, style = '', lower = 0): Markup =>
  markup`<text class="${style}" x="${Math.round(x)}" y="${Math.round(y + lower)}">${shortened(content)}</text>`;

const CORNER = 22;

/** Where the rounding of a corner meets its side that leads to `to`. */
function cornerEnd(corner: Point, to: Point): Point {
  const share = Math.min(0.5, CORNER / Math.hypot(to.x - corner.x, to.y - corner.y));
  return { x: corner.x + (to.x - corner.x) * share, y: corner.y + (to.y - corner.y) * share };
}

/** A line from the first point to the last, rounded at those between. */
function curve(points: Point[]): string {
  const at = ({ x, y }: Point): string => `${Math.round(x)} ${Math.round(y)}`;
  const corners = points.slice(1, -1).map((corner, index) => {
    const [before, after] = [cornerEnd(corner, points[index]!), cornerEnd(corner, points[index + 2]!)];
    return `L${at(before)}Q${at(corner)} ${at(after)}`;
  });
  return `M${at(points[0]!)}${corners.join('')}L${at(points.at(-1)!)}`;
}

const TONES: Record<GraphNode['type'], Tone> = { start: 'plain', stage: 'info', checkpoint: 'warn', end: 'good' };

const LINE_HEIGHT = 16;
// A graph that would have to shrink further to fit is scrolled instead.
const SMALLEST_SCALE = 0.3;

function sizeOf({ type, lines: [label = '', ...details] }: GraphNode): Pick<Box, 'width' | 'height'> {
  const width = Math.max(type === 'stage' ? 110 : 40, labelWidth(label), ...details.map(detailWidth)) + 32;
  return { width, height: 30 + details.length * LINE_HEIGHT };
}

function drawNode({ id, type, lines, blocked }: GraphNode, box: Box): Markup {
  const tone = blocked || id === 'failed' ? 'bad' : TONES[type];
  const words = lines.map((line, index) =>
    text(box, line, index ? 'detail' : '', (index - (lines.length - 1) / 2) * LINE_HEIGHT),
  );
  return markup`<g class="node ${tone}"><title>${lines.join('\n')}</title>${rect(box, type === 'stage' ? 7 : 15)}${words}</g>\n`;
}

/** The library leaves room for an edge from a node to itself, but gives it points that touch no node. */
function loop(node: Box, label: Point): string {
  const [side, y] = [node.x + node.width / 2, node.y];
  const far = Math.max(label.x, side + 24);
  return curve([
    { x: side, y: y - 14 },
    { x: far, y: y - 22 },
    { x: far, y: y + 22 },
    { x: side, y: y + 14 },
  ]);
}

function drawEdge(
  { from, to, label, aside }: GraphEdge,
  laid: Box & { points: Point[] },
  start: Box,
  arrow: string,
): Markup {
  const line = from === to ? loop(start, label ? laid : start) : curve(laid.points);
  const words = label && [rect(laid, 4), text(laid, label)];
  return markup`<g class="edge${aside && ' aside'}"><path d="${line}" marker-end="url(#${arrow})"/>${words}</g>\n`;
}

/** A Flow as SVG, from top to bottom. `arrow` is an id that is unique in the page. */
export function drawFlow({ name, nodes, edges }: FlowGraph, arrow: string): Markup {
  const { Graph, layout } = library('graph');
  const graph = new Graph({ multigraph: true }).setGraph({
    ranksep: 26,
    nodesep: 24,
    edgesep: 14,
    marginx: 8,
    marginy: 4,
  });
  for (const node of nodes) graph.setNode(node.id, sizeOf(node));
  for (const [index, { from, to, label, aside }] of edges.entries()) {
    const size = label ? { width: detailWidth(label) + 8, height: 16, labelpos: 'c' } : {};
    graph.setEdge(from, to, { ...size, weight: aside ? 1 : 4 }, `e${index}`);
  }
  layout(graph);
  const { width, height } = graph.graph() as Box;
  const [across, down] = [Math.ceil(width), Math.ceil(height)];
  return markup`<svg role="img" aria-label="The stages of ${name}" width="${across}" height="${down}" viewBox="0 0 ${across} ${down}" style="min-width:${Math.round(across * SMALLEST_SCALE)}px">
    <marker id="${arrow}" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>
    ${edges.map((edge, index) => drawEdge(edge, graph.edge(edge.from, edge.to, `e${index}`) as never, graph.node(edge.from) as Box, arrow))}
    ${nodes.map((node) => drawNode(node, graph.node(node.id) as Box))}
  </svg>`;
}
