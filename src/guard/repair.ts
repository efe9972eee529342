import { isWithin, relativePath, WORKSPACE } from '../files/paths.js';
import type { Step } from '../policy/steps.js';

const EDITING = /^(?:cat|head|tail|nl|grep|rg|sed|tee|cp|mv|rm|cd|echo|printf|apply_patch)$/;
const CHECKING =
  /^(?:(?:npx |pnpm )?huoban (?:validate|explain|registry sync$)|git (?:status|diff|checkout --|restore)|ls (?:-\w+ )*\S*\.huoban\S*)(?: |$)/;

function isHarmless({ command, path, sideEffect, text }: Step, root: string, files: readonly string[]): boolean {
  const isChecking = !!command && CHECKING.test(text);
  if (path === undefined) return !!command && (isChecking || EDITING.test(command.invocation.program));
  const file = relativePath(root, path);
  if (sideEffect !== 'readFile') return files.some((repairable) => isWithin(repairable, file));
  return isWithin(WORKSPACE, file) || (isChecking && command.invocation.program === 'huoban');
}

/** Whether a call does nothing but look at the workspace, or change one of `files`. */
export const isRepair = (steps: readonly Step[], root: string, files: readonly string[]): boolean =>
  steps.some(({ path, text }) => path !== undefined || CHECKING.test(text)) &&
  steps.every((step) => isHarmless(step, root, files));
