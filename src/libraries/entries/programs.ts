export { default as spawn } from 'cross-spawn';
export { default as which } from 'which';
