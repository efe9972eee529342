export { createTwoFilesPatch, diffArrays } from 'diff';
