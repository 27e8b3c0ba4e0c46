// Preloaded into a server: on SIGUSR2 it prints the milliseconds spent in syncs since the last time that it was asked.
const fs = require('node:fs');

let spent = 0;
for (const name of ['fsyncSync', 'fdatasyncSync']) {
  const sync = fs[name];
  fs[name] = (fd) => {
    const began = performance.now();
    sync(fd);
    spent += performance.now() - began;
  };
}
process.on('SIGUSR2', () => {
  process.stdout.write(`${spent}\n`);
  spent = 0;
});
