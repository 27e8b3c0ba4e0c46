import { SunMoon } from 'lucide-preact';
import type { VNode } from 'preact';

const KEY = 'taskgate-theme';
const { dataset } = document.documentElement;
dataset.theme = localStorage.getItem(KEY) ?? '';

export function ThemeButton(): VNode {
  return (
    <button
      type="button"
      class="icon"
      aria-label="Switch between light and dark"
      title="Light or dark"
      onClick={toggle}
    >
      <SunMoon />
    </button>
  );
}

/** Switching back follows the system again. */
function toggle(): void {
  const [system, other] = matchMedia('(prefers-color-scheme: dark)').matches ? ['dark', 'light'] : ['light', 'dark'];
  dataset.theme = (dataset.theme || system) === system ? other : '';
  localStorage.setItem(KEY, dataset.theme);
}
