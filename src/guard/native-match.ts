import type { Permission } from '../hosts/permissions/dialect.js';
import { matchTool } from '../policy/evaluate.js';
import { coversPath, matchDomain } from '../policy/match-path.js';
import type { Folders, Step } from '../policy/steps.js';

/** Whether every host that is given a permission is sure to match it to this step. */
export function matchesNatively({ type, value }: Permission, step: Step, folders: Folders): boolean {
  const { command, path, domain, tool, sideEffect } = step;
  if (type === 'command' || type === 'exactCommand') {
    const text = command?.plainText;
    return (
      text !== undefined && (value === '' || text === value || (type === 'command' && text.startsWith(`${value} `)))
    );
  }
  // A host's rules for files and domains bind its own tools, and not what a command does or a symlink leads to.
  if (command || step.isRedirection || step.isBehindLink) return false;
  if (type === 'tool') return tool !== undefined && matchTool(value || '*', tool);
  if (type === 'domain') return domain !== undefined && matchDomain(value || '*', domain) === 'yes';
  const isOfType = path !== undefined && (sideEffect === 'readFile') === (type === 'read');
  return isOfType && (value === '' || coversPath(value, path, folders));
}
