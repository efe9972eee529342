import { finding, type Diagnostic, type Location } from '../diagnostics/diagnostic.js';
import { didYouMean, listOf } from '../diagnostics/wording.js';
import { unique } from '../standard/json.js';
import type { BoundBy } from '../standard/kinds/run-plan.js';
import type { Bindings } from '../standard/kinds/run.js';
import { idOf, locate, type Entry, type Workspace } from '../workspace/workspace.js';
import { boundProvider, providersByCapability, providersNamed, type Provider } from './providers.js';
import type { Role } from './roles.js';

/** The first rule that says anything about a role. It binds the role if it leaves exactly one candidate. */
export interface Choice {
  boundBy: BoundBy;
  candidates: Provider[];
}

// With thousands of providers, listing all of them for every role would be quadratic.
export const MOST_CANDIDATES = 20;

function listed(workspace: Workspace, role: Role, bindings: Bindings = {}): Provider[] | undefined {
  const isBound = (key: string): boolean => Object.hasOwn(bindings, key);
  const keys = isBound(role.name) ? [role.name] : role.capabilities.filter(isBound);
  return keys.length > 0 ? unique(keys.flatMap((key) => boundProvider(workspace, bindings[key]!) ?? [])) : undefined;
}

export function chooseProvider(workspace: Workspace, role: Role, bindings: Bindings | undefined): Choice {
  const byRun = listed(workspace, role, bindings);
  if (byRun) return { boundBy: 'run', candidates: byRun };
  if (role.uses) return { boundBy: 'uses', candidates: providersNamed(workspace, role.uses) };
  const byWorkspace = listed(workspace, role, workspace.config.bindings);
  if (byWorkspace) return { boundBy: 'workspace', candidates: byWorkspace };
  const [first, ...others] = role.capabilities;
  const offering = providersByCapability(workspace).get(first ?? '') ?? [];
  const offersAll = ({ object }: Provider): boolean => others.every((one) => object.spec.capabilities.includes(one));
  return { boundBy: 'onlyProvider', candidates: others.length > 0 ? offering.filter(offersAll) : offering };
}

function offeredInstead(workspace: Workspace): string | undefined {
  const offered = providersByCapability(workspace);
  if (offered.size === 0 || offered.size > MOST_CANDIDATES) return undefined;
  const choices = [...offered].map(([capability, [provider]]) => `${capability} (${idOf(provider!)})`);
  return `Add a provider, or bind one with --bind ROLE=NAME. The workspace provides ${listOf(choices)}.`;
}

export function unboundFinding(workspace: Workspace, role: Role, { candidates }: Choice, at: Location): Diagnostic {
  const needs = listOf(role.capabilities);
  if (candidates.length === 0) {
    const why = needs ? `no Skill or Adapter provides ${needs}` : 'it names no capability';
    const hint = offeredInstead(workspace);
    return finding('unbound-role', `Nothing binds the role "${role.name}", and ${why}.`, at, hint);
  }
  const shown = candidates.slice(0, MOST_CANDIDATES).map(idOf);
  const rest = candidates.length > shown.length ? [`${candidates.length - shown.length} more`] : [];
  const message = `The role "${role.name}" could be filled by ${listOf([...shown, ...rest], 'or', Infinity)}.`;
  const hint = `Choose one, as in --bind ${role.name}=${shown[0]}, or with uses or the config's bindings.`;
  return finding('ambiguous-binding', message, at, hint);
}

export function capabilityFindings(flow: Entry<'Flow'>, role: Role, provider: Provider): Diagnostic[] {
  const offered = provider.object.spec.capabilities;
  const lacking = role.capabilities.filter((capability) => !offered.includes(capability));
  if (lacking.length === 0) return [];
  const message = `The role "${role.name}" needs ${listOf(lacking)}, which ${idOf(provider)} does not declare.`;
  const found = finding('capability-mismatch', message, locate(flow, role.path), didYouMean(lacking[0]!, offered));
  // One that declares nothing, such as a bare skill folder, contradicts nothing.
  return [offered.length > 0 ? found : { ...found, severity: 'warning' }];
}

/** Bindings that name no role or capability of the Flow. */
export function strayBindings(roles: readonly Role[], bindings: Bindings = {}): [key: string, hint: string][] {
  const known = new Set(roles.flatMap(({ name, capabilities }) => [name, ...capabilities]));
  return Object.keys(bindings)
    .filter((key) => !known.has(key))
    .map((key) => [key, didYouMean(key, known) ?? `The roles are ${listOf(roles.map(({ name }) => name))}.`]);
}
