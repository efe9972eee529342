export { default as remarkParse } from 'remark-parse';
export { unified } from 'unified';
