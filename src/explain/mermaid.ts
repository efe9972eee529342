import type { FlowGraph, GraphNode } from '../plan/graph.js';

const SHAPES: Readonly<Record<GraphNode['type'], [open: string, close: string]>> = {
  start: ['([', '])'],
  stage: ['[', ']'],
  checkpoint: ['{{', '}}'],
  end: ['([', '])'],
};

// Mermaid reads HTML and Markdown even inside quotes, and `direction TB` anywhere on a line.
const escaped = (line: string): string =>
  line
    .replace(/\s+/g, ' ')
    .replace(/[^\p{L}\p{M}\p{N} .,/()-]|(?<=direction) (?=[A-Z]{2})/gu, (char) => `#${char.codePointAt(0)};`);

const quoted = (lines: readonly string[]): string => `"${lines.map(escaped).join('<br/>')}"`;

function statements({ nodes, edges }: FlowGraph, prefix: string): string[] {
  return [
    ...nodes.map(({ id, type, lines }) => `${prefix}${id}${SHAPES[type].join(quoted(lines))}`),
    ...edges.map(
      ({ from, to, label, aside }) =>
        `${prefix}${from} ${aside ? '-.->' : '-->'}${label ? `|${quoted([label])}|` : ''} ${prefix}${to}`,
    ),
    ...nodes.filter(({ blocked }) => blocked).map(({ id }) => `style ${prefix}${id} stroke:red,stroke-width:2px`),
  ];
}

/** One flowchart. Several Flows each get a box. */
export function toMermaid(graphs: readonly FlowGraph[]): string {
  const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);
  const body = graphs.flatMap((graph, index) =>
    graphs.length === 1
      ? statements(graph, '')
      : [`subgraph f${index} [${quoted([graph.name])}]`, ...indented(statements(graph, `f${index}`)), 'end'],
  );
  return `${['flowchart TD', ...indented(body)].join('\n')}\n`;
}
