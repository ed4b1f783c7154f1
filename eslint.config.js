import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default defineConfig(
  { ignores: ['dist', 'coverage', '.cache', 'runner/generated', 'debian/infocheck'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.mocha } } },
  {
    files: ['{runner,suites,scripts,bench}/**/*.{ts,tsx}'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  // CommonJS starts sooner than an ES module.
  { files: ['bin/**'], rules: { '@typescript-eslint/no-require-imports': 'off', 'no-var': 'off' } },
  // Chai's property assertions look like unused expressions.
  { files: ['{test,suites}/**'], rules: { '@typescript-eslint/no-unused-expressions': 'off' } },
);
