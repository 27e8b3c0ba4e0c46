// Preloaded into each command of a rehearsal.
const { appendFileSync, renameSync, writeFileSync } = require('node:fs');

// V8 refuses bytecode that was saved under other flags than it starts with, and the watcher changes some.
require('node:v8').setFlagsFromString = () => {};

process.on('exit', () => {
  const { bundles, bytecodeOf } = require(process.env.COMMAND);
  const command = process.argv[2];
  const slice = bundles.get(`slice-${command}`);
  if (slice) {
    const path = bytecodeOf(`slice-${command}`);
    writeFileSync(`${path}.${process.pid}`, slice.script.createCachedData());
    renameSync(`${path}.${process.pid}`, path);
  }
  const used = [...bundles.values()].flatMap((bundle) => [...bundle.used]);
  appendFileSync(`${process.env.NOTES}/${command}`, `${used.join('\n')}\n`);
});
