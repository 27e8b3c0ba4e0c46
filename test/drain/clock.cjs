// Preloaded through NODE_OPTIONS. The clock of each Taskgate process runs ahead by the milliseconds in the file
// CLOCK_AHEAD, so that a test decides when a long wait is over.
const { readFileSync } = require('node:fs');

if (process.argv[1]?.endsWith('taskgate.cjs')) {
  const { now } = Date;
  Date.now = () => now() + Number(readFileSync(process.env.CLOCK_AHEAD, 'utf8'));
}
