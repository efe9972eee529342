export { createTwoFilesPatch, diffArrays } from 'diff';
export { diff3Merge } from 'node-diff3';
