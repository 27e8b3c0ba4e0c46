import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { newToken } from '../../src/access/tokens.ts';
import { findLeaks } from '../../src/health/leaks/scan.ts';
import { findSecrets } from '../../src/health/leaks/secrets.ts';
import { noise, token } from './support.ts';

const pem = (kind: string, body: string) =>
  ['BEGIN', 'END'].map((word) => `-----${word} ${kind} KEY-----`).join(`\n${body}\n`);
const login = `admin:${noise(16)}`;
const vault = Buffer.from(JSON.stringify({ signInAddress: noise(80) })).toString('base64');

const SAMPLES = {
  aws: [`aws_secret_access_key = ${noise(40)}`, `AKIA${noise(16).toUpperCase()}`, `"SecretAccessKey": "${noise(40)}"`],
  privatekey: [pem('RSA PRIVATE', `MI${noise(200)}`), pem('ENCRYPTED PRIVATE', noise(20))],
  npm: [`npm_${noise(36)}`, `//registry.example.com/:_authToken=${noise(10)}`],
  basicauth: [`https://${login}@shop.internal.net/`],
  slack: [`xoxb-123456789-${noise(24)}`, `https://hooks.slack.com/services/T${noise(8)}/B${noise(8)}/${noise(24)}`],
  sendgrid: [`SG.${noise(22)}.${noise(43)}`],
  shopify: [`shpat_${noise(32)}`],
  github: [token(), `ghs_${noise(36)}`, `github_pat_${noise(82)}`, `ghp_${noise(24)}`],
  gitlab: [`glpat-${noise(20)}`],
  grafana: [`glc_${noise(40)}`, `glsa_${noise(32)}_0123abcd`],
  openai: [`sk-${noise(20)}T3BlbkFJ${noise(20)}`],
  anthropic: [`sk-ant-api03-${noise(93)}AA`],
  groq: [`gsk_${noise(52)}`],
  huggingface: [`hf_${noise(34).replace(/\d/g, 'q')}`],
  linear: [`lin_api_${noise(40)}`],
  notion: [`ntn_12345678901${noise(35)}`],
  '1password': [`ops_${vault}`],
  'database-connection-string': ['postgres', 'mysql', 'mongodb+srv'].map(
    (name) => `${name}://${login}@db.internal/shop`,
  ),
  'hashicorp-vault': [`hvs.${noise(95)}`, `hvb.${noise(140)}`],
  vercel: [`vcp_${noise(24)}`],
  databricks: [`dapi${'0a1b'.repeat(8)}`],
  docker: [`dckr_pat_${noise(27)}`],
  figma: [`figd_${noise(40)}`],
  google: [`AIza${noise(35)}`],
  stripe: [`sk_live_${noise(24)}`],
  taskgate: ['user', 'link', 'project', 'grant'].map((kind) => `Authorization: Bearer ${newToken(kind)}`),
  'api-key': [`sk-${noise(32)}`],
  assignment: [`DB_PASSWORD=${'correcthorse'}battery`, `const API_KEY = "${noise(20)}";`, `  BOT_TOKEN: ${noise(20)}`],
};

test('the quick filter lets every rule see its secret', async () => {
  const covered = rules.map(({ meta }) => meta.id.replace('@secretlint/secretlint-rule-', ''));
  expect(covered.filter((rule) => !(rule in SAMPLES))).toEqual(['gcp', 'filter-comments']);
  for (const [rule, samples] of Object.entries(SAMPLES)) {
    for (const sample of samples) {
      const found = await findSecrets(`before\n${sample}\nafter\n`, '.npmrc');
      expect(
        found.map(({ rule }) => rule),
        sample,
      ).toEqual([rule]);
    }
  }
});

test.each([
  'const API_KEY = process.env.SHOP_API_KEY;',
  'SECRET_KEY = os.environ["SECRET_KEY"]',
  'API_TOKEN = read_token_from_vault()',
  "const STORAGE_KEY = 'user-preferences-v2';",
  'API_KEY=your-api-key-goes-here',
  'SSH_KEY=/home/deploy/.ssh/id_ed25519',
  'COMMIT_HASH=0123456789abcdef0123456789abcdef01234567',
  'class="sk-folding-cube-animation-delay task-1234567890123456789012"',
  'https://example.com:8080/a@b',
])('ordinary code is not a secret: %s', async (text) => {
  expect(await findSecrets(text, 'app.js')).toEqual([]);
});

test('a comment cannot switch the scan off', async () => {
  expect(await findSecrets(`// secretlint-disable\n${token()}`, 'app.js')).toHaveLength(1);
});

test('two secrets that differ only at the end are told apart', async () => {
  const leaks = await findLeaks(
    ['A', 'B'].map((end) => `aws_secret_access_key = ${noise(39)}${end}`).join('\n'),
    '',
    [],
  );
  expect(new Set(leaks.map(({ value }) => value)).size).toBe(2);
});

test('a secret is found on its line, whatever surrounds it', async () => {
  const lines = fc.array(fc.string({ unit: fc.constantFrom('a', ' ', 'é', '\r', '\0', '日') }));
  await fc.assert(
    fc.asyncProperty(lines, lines, async (before, after) => {
      const leaks = await findLeaks([...before, `x ${token()}`, ...after].join('\n'), '', []);
      expect(leaks).toMatchObject([{ line: before.length + 1, lines: `x ${token()}`, value: token() }]);
    }),
  );
});
