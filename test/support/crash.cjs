// Preloaded through NODE_OPTIONS. Each durable write ends in a sync, so every Taskgate process counts its syncs in one
// shared log, and the one that reaches number CRASH_AT is killed there: with the write made, and not acknowledged.
const fs = require('node:fs');

const { CRASH_LOG, CRASH_AT } = process.env;

for (const name of process.argv[1]?.endsWith('taskgate.cjs') ? ['fsyncSync', 'fdatasyncSync'] : []) {
  const sync = fs[name];
  fs[name] = (fd) => {
    const line = `${process.argv[2]} ${process.pid} ${process.hrtime.bigint()} ${fs.readlinkSync(`/proc/self/fd/${fd}`)}`;
    fs.appendFileSync(CRASH_LOG, `${line}\n`);
    if (fs.readFileSync(CRASH_LOG, 'utf8').split('\n')[CRASH_AT - 1] === line) process.kill(process.pid, 'SIGKILL');
    return sync(fd);
  };
}
