// A folder of src/ may import only the folders after it.
const layers = [
  ...['cli', 'library', 'http', 'mcp', 'remote', 'board'],
  'operations',
  'access',
  ...['drain', 'health', 'importers'],
  'runs',
  ...['applications', 'dev-pipeline'],
  ...['completion', 'review', 'admission', 'agents'],
  'task-agent',
  'tasks',
  'workspace',
  ...['sandbox', 'git', 'process', 'store'],
  'core',
];

module.exports = {
  forbidden: [
    ...layers.slice(1).map((layer, index) => ({
      name: `${layer}-imports-down`,
      severity: 'error',
      from: { path: `^src/${layer}/` },
      to: { path: `^src/(${layers.slice(0, index + 1).join('|')})/` },
    })),
    {
      name: 'board-imports-only-types',
      severity: 'error',
      from: { path: '^src/board/' },
      to: { pathNot: '^src/(board|core)/', dependencyTypesNot: ['type-only'] },
    },
    { name: 'known-layer', severity: 'error', from: { path: `^src/(?!(${layers.join('|')})/).+/` }, to: {} },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only', 'dynamic-import'] } },
    },
  ],
  options: { tsPreCompilationDeps: true, includeOnly: '^src/' },
};
