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

/** A line from the first point to the last, rounded at those between. */
function curve(points: Point[]): string {
  const at = ({ x, y }: Point): string => `${Math.round(x)} ${Math.round(y)}`;
  const bends = points.slice(1, -1).map((point, index) => {
    const next = points[index + 2]!;
    return `Q${at(point)} ${at({ x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 })}`;
  });
  return `M${at(points[0]!)}${bends.join('')}L${at(points.at(-1)!)}`;
}

const TONES: Record<GraphNode['type'], Tone> = { start: 'plain', stage: 'info', checkpoint: 'warn', end: 'good' };

const LINE_HEIGHT = 16;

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

function drawEdge({ label, aside }: GraphEdge, laid: Box & { points: Point[] }, arrow: string): Markup {
  const words = label && [rect(laid, 4), text(laid, label)];
  return markup`<g class="edge${aside && ' aside'}"><path d="${curve(laid.points)}" marker-end="url(#${arrow})"/>${words}</g>\n`;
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
  return markup`<svg role="img" aria-label="The stages of ${name}" width="${across}" height="${down}" viewBox="0 0 ${across} ${down}">
    <marker id="${arrow}" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>
    ${edges.map((edge, index) => drawEdge(edge, graph.edge(edge.from, edge.to, `e${index}`) as never, arrow))}
    ${nodes.map((node) => drawNode(node, graph.node(node.id) as Box))}
  </svg>`;
}
