import { Minus, Plus } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { plural } from '../../core/text.ts';
import type { OutputOf } from '../data/api.ts';
import { useQuery } from '../data/query.ts';
import { pathTo } from '../data/route.ts';
import { StateIcon } from '../ui/marks.tsx';
import { Empty, Loaded, Problem } from '../ui/parts.tsx';
import { COLUMNS, count } from '../ui/words.ts';
import { type Edge, layOut, NODE } from './layout.ts';

type Props = OutputOf<'board_graph'> & { workspace: string };

export function GraphPage({ workspace }: { workspace: string }): VNode {
  return (
    <Loaded query={useQuery(workspace, 'board_graph', {}, { pause: 200 })}>
      {(graph) =>
        graph.edges.length > 0 ? (
          <Graph {...graph} workspace={workspace} />
        ) : (
          <Empty title="No open task waits on another" command="taskgate dep add TASK BLOCKER">
            Dependencies are drawn here, with the chain that will take longest.
          </Empty>
        )
      }
    </Loaded>
  );
}

function Graph(props: Props): VNode {
  const { chain, cycle, omitted, independent } = props;
  const [zoom, setZoom] = useState(innerWidth < 760 ? 0.7 : 1);
  // In a large graph the chain that the key names could lie out of sight.
  useLayoutEffect(() => {
    document.querySelector(`.node[href$="/${chain[0]}"]`)?.scrollIntoView({ block: 'center' });
  }, []);
  const notShown = [
    independent > 0 && `${plural(independent, 'open task')} with no dependency`,
    omitted > 0 && `${count(omitted)} more than fit`,
  ].filter(Boolean);
  return (
    <div class="graph">
      <div class="filters">
        {chain.length > 0 && <span class="chain-key">Longest remaining chain: {plural(chain.length, 'task')}</span>}
        {notShown.length > 0 && <span class="muted wide-only">Not shown: {notShown.join(', and ')}</span>}
        <span class="end line zoom">
          <button type="button" class="icon" aria-label="Zoom out" onClick={() => setZoom(Math.max(0.3, zoom - 0.15))}>
            <Minus />
          </button>
          <span class="muted wide-only">{Math.round(zoom * 100)}%</span>
          <button type="button" class="icon" aria-label="Zoom in" onClick={() => setZoom(Math.min(1.3, zoom + 0.15))}>
            <Plus />
          </button>
        </span>
      </div>
      {cycle && (
        <Problem
          text={`These wait on each other, so none can start: ${cycle.join(' → ')}. Use \`taskgate dep remove\`.`}
        />
      )}
      <div class="canvas">
        <Drawing {...props} zoom={zoom} />
      </div>
    </div>
  );
}

function Drawing({ workspace, nodes, edges, chain, zoom }: Props & { zoom: number }): VNode {
  const isOnChain = ({ from, to }: Edge): boolean => chain.includes(from) && chain[chain.indexOf(from) + 1] === to;
  const ids = nodes.map(({ id }) => id);
  const shape = JSON.stringify([ids, edges, chain]);
  const { width, height, corners, paths } = useMemo(() => layOut(ids, edges, isOnChain), [shape]);
  return (
    <div class="drawing" style={{ width: `${width}px`, height: `${height}px`, zoom }}>
      <svg width={width} height={height} aria-hidden="true">
        <marker
          id="arrow"
          viewBox="0 0 8 8"
          refX="8"
          refY="4"
          markerWidth="8"
          markerHeight="8"
          markerUnits="userSpaceOnUse"
        >
          <path d="M0,0 8,4 0,8z" fill="context-stroke" />
        </marker>
        {paths.toReversed().map((edge) => (
          <path key={`${edge.from} ${edge.to}`} d={edge.d} class={isOnChain(edge) ? 'edge on-chain' : 'edge'} />
        ))}
      </svg>
      {nodes.map(({ id, title, column, status }) => {
        const { x, y } = corners.get(id) ?? {};
        const waits = edges.flatMap(({ from, to }) => (to === id ? from : []));
        return (
          <a
            key={id}
            class={`node ${status === 'cancelled' ? 'waiting' : column} ${chain.includes(id) ? 'on-chain' : ''}`}
            style={{ left: `${x}px`, top: `${y}px`, width: `${NODE.width}px`, height: `${NODE.height}px` }}
            href={pathTo(workspace, 'tasks', id)}
            title={waits.length > 0 ? `${title}\nWaits on ${waits.join(', ')}` : title}
          >
            <span class="line">
              <StateIcon column={column} status={status} />
              <span class="id">#{id}</span>
              <span class="end">{status === 'cancelled' ? 'Cancelled' : COLUMNS[column]}</span>
            </span>
            <bdi>{title}</bdi>
          </a>
        );
      })}
    </div>
  );
}
