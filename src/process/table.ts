import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { hasCode } from '../core/errors.ts';

export type ProcessEntry = { pid: number; parent: number; group: number; start: string; zombie: boolean };

/** The kernel's view of processes. */
type ProcessTable = {
  read(pid: number): ProcessEntry | undefined;
  readAll(): ProcessEntry[];
  /** The number that a run's processes inherit; see `spawnGated`. Undefined where the system cannot carry one. */
  markerOf?(pid: number): string | undefined;
  /** The files that it has open, and its arguments. Undefined for a process that is gone or exiting. */
  pathsOf?(pid: number): string[] | undefined;
  bootId(): string;
  namespace(): string;
};

const PF_EXITING = 4;

const procfs: ProcessTable = {
  read(pid) {
    const fields = statFields(pid);
    if (!fields) return undefined;
    const [state, parent, group] = fields;
    // A leader that has exited shows as a zombie while its other threads run on.
    const zombie = state === 'X' || (state === 'Z' && Number(fields[17]) <= 1);
    return { pid, parent: Number(parent), group: Number(group), start: fields[19] ?? '', zombie };
  },
  readAll: () => readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) && procfs.read(Number(name))) || []),
  markerOf: (pid) => /^Max file locks +(\d+)/m.exec(readProc(pid, 'limits') ?? '')?.[1],
  pathsOf(pid) {
    const fds = unlessHidden(() => readdirSync(`/proc/${pid}/fd`)) ?? [];
    const open = fds.flatMap((fd) => unlessHidden(() => readlinkSync(`/proc/${pid}/fd/${fd}`)) ?? []);
    const args = readProc(pid, 'cmdline')?.split('\0') ?? [];
    const flags = statFields(pid)?.[6];
    return flags === undefined || Number(flags) & PF_EXITING ? undefined : [...open.map(withoutDeletedMark), ...args];
  },
  bootId: () => readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim(),
  namespace: () => readlinkSync('/proc/self/ns/pid'),
};

export const ps: ProcessTable = {
  read: (pid) => runPs('-p', String(pid))[0],
  readAll: () => runPs('-A'),
  bootId: () => output('/usr/sbin/sysctl', '-n', 'kern.bootsessionuuid').trim(),
  namespace: () => 'none',
};

export const processTable: ProcessTable = process.platform === 'linux' ? procfs : ps;

/** A folder under .state/ may be deleted, and made again, while its process goes on. */
function withoutDeletedMark(path: string): string {
  return path.replace(/ \(deleted\)$/, '');
}

/** Those after the command's name, which may itself hold spaces and brackets. */
function statFields(pid: number): string[] | undefined {
  const stat = readProc(pid, 'stat');
  return stat ? stat.slice(stat.lastIndexOf(')') + 2).split(' ') : undefined;
}

function readProc(pid: number, file: string): string | undefined {
  return unlessHidden(() => readFileSync(`/proc/${pid}/${file}`, 'utf8'));
}

function unlessHidden<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ESRCH', 'EACCES', 'EPERM')) return undefined;
    throw error;
  }
}

function runPs(...selection: string[]): ProcessEntry[] {
  const rows = output('/bin/ps', ...selection, '-o', 'pid=,ppid=,pgid=,stat=,lstart=');
  return [...rows.matchAll(/^ *(\d+) +(\d+) +(\d+) +(\S+) +(.*\S)/gm)].map(([, pid, parent, group, state, start]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    start: start ?? '',
    zombie: state?.startsWith('Z') ?? false,
  }));
}

/** The zone and language are fixed, or one start time would read differently to two observers. */
function output(program: string, ...args: string[]): string {
  const { stdout, error } = spawnSync(program, args, { encoding: 'utf8', env: { LC_ALL: 'C', TZ: 'UTC' } });
  if (error) throw error;
  return stdout;
}
