// The entry of the watcher's own bundle, which the loader picks for `_watch`.
import { watcherMain } from '../runs/watch/watcher.ts';

void watcherMain();
