#!/usr/bin/env node
// Runs the bundle with the bytecode saved by the build. V8 ignores bytecode from another version and compiles instead.
const { readFileSync } = require('node:fs');
const { Script } = require('node:vm');

const filename = `${__dirname}/main.js`;
const cachedData = readFileSync(`${__dirname}/main.bytecode`);
new Script(readFileSync(filename, 'latin1'), { filename, cachedData }).runInThisContext()(require, __filename);
