export { patch } from '@decimalturn/toml-patch';
