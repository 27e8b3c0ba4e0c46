import { Search } from 'lucide-preact';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { InputOf, OutputOf } from '../data/api.ts';
import { useParam } from '../data/route.ts';
import { useKeys } from '../shell/keys.tsx';
import { count, PRIORITIES } from '../ui/words.ts';

export function Filters({ board }: { board: OutputOf<'board_columns'> }): VNode {
  const [search, setSearch] = useParam('q');
  const box = useRef<HTMLInputElement>(null);
  useKeys({ '/': () => box.current?.select() });
  const matching = board.columns.reduce((sum, { total }) => sum + total, 0);
  return (
    <search class="filters">
      <label class="search">
        <Search />
        <input
          ref={box}
          value={search}
          maxLength={200}
          placeholder="Search tasks"
          type="search"
          aria-label="Search tasks"
          onInput={(event) => setSearch(event.currentTarget.value)}
          onKeyDown={({ key, currentTarget }) => {
            if (key === 'Enter') document.querySelector<HTMLElement>('.shown .card')?.focus();
            // The browser empties the box. Leaving it as well gives the single keys back.
            if (key === 'Escape' && !search) currentTarget.blur();
          }}
        />
        <kbd class="wide-only">/</kbd>
      </label>
      <Choice param="priority" label="Priority" options={PRIORITIES} />
      <Choice param="label" label="Label" options={board.labels} />
      <Choice param="project" label="Project" options={board.projects} />
      <span class="muted wide-only">
        {matching < board.total && `${count(matching)} of `}
        {count(board.total)} {board.total === 1 ? 'task' : 'tasks'}
      </span>
    </search>
  );
}

export function useFilters(): InputOf<'board_columns'> {
  const [search] = useParam('q');
  const [priority] = useParam('priority');
  const [label] = useParam('label');
  const [project] = useParam('project');
  return { search, project, priority: PRIORITIES.find((each) => each === priority), labels: label ? [label] : [] };
}

function Choice({ param, label, options }: { param: string; label: string; options: readonly string[] }): VNode | null {
  const [value, choose] = useParam(param);
  if (options.length === 0 && !value) return null;
  return (
    <select
      class={value && 'set'}
      aria-label={label}
      value={value}
      onChange={(event) => choose(event.currentTarget.value)}
    >
      <option value="">{value ? `Any ${param}` : label}</option>
      {[...new Set([...options, value])].filter(Boolean).map((option) => (
        <option key={option} value={option}>
          {option}
        </option>
      ))}
    </select>
  );
}
