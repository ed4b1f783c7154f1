import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** The parts of runner/, lowest first. Each may import those before it, and the small files at the top. */
const LAYERS = [
  'lit',
  'report',
  'core',
  'schemas',
  'opencl',
  'sycl',
  'backends.ts',
  'views.ts',
  'api.ts',
  'run',
  'cli',
];

function forbidImports(files, regex, message) {
  const dynamic = `ImportExpression[source.value=/${regex.replaceAll('/', '\\u002F')}/]`;
  return {
    files,
    rules: {
      'no-restricted-imports': ['error', { patterns: [{ regex, message }] }],
      'no-restricted-syntax': ['error', { selector: dynamic, message }],
    },
  };
}

function importsOnlyBelow(files, above) {
  const names = above.map((name) => (name.endsWith('.ts') ? `${name}$` : `${name}/`));
  return forbidImports(
    files,
    `^(\\.\\.?/)+(${names.join('|')})`,
    'Imports point down: see docs/architecture.md.',
  );
}

export default defineConfig(
  { ignores: ['dist', 'coverage', '.cache', 'runner/generated', 'debian/infocheck'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.mocha } } },
  {
    files: ['{runner,suites,scripts,bench}/**/*.{ts,tsx}'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  importsOnlyBelow(['runner/*.ts'], LAYERS),
  ...LAYERS.slice(0, -1).map((layer, index) =>
    importsOnlyBelow(
      [layer.endsWith('.ts') ? `runner/${layer}` : `runner/${layer}/**`],
      LAYERS.slice(index + 1),
    ),
  ),
  forbidImports(['suites/**'], '/runner/', "A suite sees the runner only through 'infocheck'."),
  // CommonJS starts sooner than an ES module.
  { files: ['bin/**'], rules: { '@typescript-eslint/no-require-imports': 'off', 'no-var': 'off' } },
  // Chai's property assertions look like unused expressions.
  { files: ['{test,suites}/**'], rules: { '@typescript-eslint/no-unused-expressions': 'off' } },
);
