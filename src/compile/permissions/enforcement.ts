import { listOf } from '../../diagnostics/wording.js';
import { LAUNCHERS } from '../../hosts/permissions/launchers.js';
import { groupBy, unique } from '../../standard/json.js';
import type { HostPlan, Placed } from './plan.js';
import type { HostRule } from './rules.js';

/** How one host holds one rule. */
export interface Enforcement {
  /** `excluded` means that the rule is not meant for the host's tool calls. */
  status: 'native' | 'guarded' | 'lost' | 'excluded';
  /** Goes on from the host's name. */
  why: string;
  /** The native rule misses other spellings of a call, which then run unasked. */
  leaks?: true;
  /** The guard holds the rule, or the spellings that the native rule misses. */
  usesGuard?: true;
}

function reasonOf(failing: readonly Placed[], all: readonly Placed[]): string {
  const reasons = [...groupBy(failing, ({ problem }) => problem!)].map(([problem, same]) => {
    const values = unique(same.flatMap(({ piece }) => (piece.value ? `\`${piece.value}\`` : [])));
    return same.length === all.length || values.length === 0 ? problem : `${problem} (${listOf(values, 'and', 3)})`;
  });
  return listOf(reasons, 'and', 3);
}

/** How a host holds some pieces of one rule. The weakest counts. */
export function enforcementOf({ host, ignored }: HostPlan, placed: readonly Placed[]): Enforcement {
  if (ignored) return { status: 'lost', why: ignored };
  const failing = placed.filter(({ problem }) => problem);
  const lost = failing.filter(({ isGuarded }) => !isGuarded);
  if (lost.length > 0) return { status: 'lost', why: reasonOf(lost, placed) };
  if (failing.length > 0) {
    const { asksAbout } = LAUNCHERS[host.id]!;
    const blocks = failing.some(({ piece }) => piece.effect === 'requireApproval' && !asksAbout.includes(piece.type));
    const inability = `; its hook cannot ask${asksAbout.length > 0 ? ' about files' : ''}, so it blocks`;
    return { status: 'guarded', usesGuard: true, why: reasonOf(failing, placed) + (blocks ? inability : '') };
  }
  if (placed.some(({ leaks }) => leaks))
    return {
      status: 'native',
      leaks: true,
      why: 'matches only the plain spelling of a call, and has no guard for the others',
    };
  return placed[0]?.isGuarded
    ? { status: 'native', usesGuard: true, why: 'has its own rule, and the guard catches other spellings' }
    : { status: 'native', why: 'has its own rule' };
}

export const placedByRule = ({ placed }: HostPlan): Map<HostRule, Placed[]> => groupBy(placed, ({ source }) => source);
