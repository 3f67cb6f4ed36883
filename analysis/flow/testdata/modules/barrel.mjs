export { original as renamed } from './source.mjs';
export * from './barrel.mjs';
export * from './source.mjs';
export * as all from './source.mjs';

export default () => {};
