export { allowedBy } from '../../runner/schemas/allowed.ts';
