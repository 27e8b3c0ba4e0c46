#!/usr/bin/env node
// Runs a bundle with the bytecode saved by the build. V8 ignores bytecode from another version and compiles instead.
const { existsSync, readFileSync } = require('node:fs');
const { Script } = require('node:vm');

// The watcher has only its own bundle. Any other command takes the smallest one that it has bytecode for.
const command = /^[a-z_-]+$/.test(process.argv[2]) ? process.argv[2] : '';
const own = (bundle) => `${__dirname}/bytecode/${command}${bundle === 'short' ? '' : `.${bundle}`}`;
const warmed = command && ['short', 'query', 'watch', 'main'].find((bundle) => existsSync(own(bundle)));
const filename = `${__dirname}/${command === '_watch' ? 'watch' : warmed || 'main'}.js`;
const cachedData = readFileSync(warmed ? own(warmed) : `${__dirname}/main.bytecode`);
new Script(readFileSync(filename, 'latin1'), { filename, cachedData }).runInThisContext()(require, __filename);
