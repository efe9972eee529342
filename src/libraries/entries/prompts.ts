export { confirm, isCancel, multiselect, spinner } from '@clack/prompts';
