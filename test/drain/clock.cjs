// Preloaded through NODE_OPTIONS, so that the test, and not the machine's speed, says how much time has passed.
const { readFileSync } = require('node:fs');

const { CLOCK_AHEAD, CLOCK_STILL } = process.argv[1]?.endsWith('taskgate.cjs') ? process.env : {};
const { now } = Date;

// The wall clock runs ahead by the milliseconds in this file.
if (CLOCK_AHEAD) Date.now = () => now() + Number(readFileSync(CLOCK_AHEAD, 'utf8'));
// No interval ever passes, so nothing is written merely because it is time to.
if (CLOCK_STILL) performance.now = () => 0;
