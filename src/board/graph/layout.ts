import { Graph, layout, type Point } from '@dagrejs/dagre';

export const NODE = { width: 184, height: 62 };

export type Edge = { from: number; to: number };
export type Layout = { width: number; height: number; corners: Map<number, Point>; paths: (Edge & { d: string })[] };

/** Left to right. The chain's edges weigh most, so that it runs straightest. */
export function layOut(ids: number[], edges: Edge[], isOnChain: (edge: Edge) => boolean): Layout {
  const graph = new Graph().setGraph({ rankdir: 'LR', nodesep: 18, ranksep: 48, marginx: 24, marginy: 24 });
  for (const id of ids) graph.setNode(`${id}`, { ...NODE });
  for (const edge of edges) graph.setEdge(`${edge.from}`, `${edge.to}`, { weight: isOnChain(edge) ? 8 : 1 });
  layout(graph);

  const side = (id: number, across: number, down = 0): Point => {
    const { x, y } = graph.node(`${id}`);
    return { x: x + (across * NODE.width) / 2, y: y + (down * NODE.height) / 2 };
  };
  return {
    width: graph.graph().width,
    height: graph.graph().height,
    corners: new Map(ids.map((id) => [id, side(id, -1, -1)])),
    paths: edges.map(({ from, to }) => {
      // The first and last bends lie in the gaps beside the two nodes, where a curve needs none.
      const bends = graph.edge(`${from}`, `${to}`).points.slice(2, -2);
      const lanes = bends.flatMap(({ x, y }: Point, index: number) =>
        index % 2 ? [] : [-1, 1].map((end) => ({ x: x + (end * NODE.width) / 2, y })),
      );
      return { from, to, d: curveThrough([side(from, 1), ...lanes, side(to, -1)]) };
    }),
  };
}

function curveThrough(points: Point[]): string {
  const steps = points.map(({ x, y }, index) => {
    const last = points[index - 1];
    return last ? `C${(last.x + x) / 2},${last.y} ${(last.x + x) / 2},${y} ${x},${y}` : `M${x},${y}`;
  });
  return steps.join(' ');
}
