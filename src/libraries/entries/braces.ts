export { default as braces } from 'braces';
