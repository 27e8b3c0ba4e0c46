#!/usr/bin/env node
// Runs the bundle with the bytecode saved by the build. V8 ignores bytecode from another version and compiles instead.
const { existsSync, readFileSync } = require('node:fs');
const { Script } = require('node:vm');

const filename = `${__dirname}/main.js`;
const own = /^[a-z-]+$/.test(process.argv[2]) && existsSync(`${__dirname}/bytecode/${process.argv[2]}`);
const cachedData = readFileSync(`${__dirname}/bytecode/${own ? process.argv[2] : '_all'}`);
new Script(readFileSync(filename, 'latin1'), { filename, cachedData }).runInThisContext()(require, __filename);
