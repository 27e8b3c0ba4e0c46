// Preloaded with --require. Before the STEP-th call that changes a file (or the first named STEP), the process sends
// itself SIGNAL, having said so on stderr.
const fs = require('node:fs');

const { STEP, SIGNAL } = process.env;
let count = 0;
let sent = false;

for (const name of ['mkdirSync', 'renameSync', 'rmdirSync', 'writeFileSync', 'fsyncSync', 'fdatasyncSync']) {
  const original = fs[name];
  fs[name] = (...args) => {
    const cache = `${args[0]}`.includes('/.state');
    if (!cache && !sent && (`${++count}` === STEP || name === STEP)) {
      sent = true;
      fs.writeSync(2, 'interrupted\n');
      process.kill(process.pid, SIGNAL);
    }
    return original(...args);
  };
}
