import type { CodeTable } from '../code-entry.js';

export const policyCodes = {
  'invalid-rule': {
    severity: 'error',
    meaning: "A value in a Policy's rule can never match, so the rule would not do what it says.",
    hint: 'Write the leading words of one command, a glob, a bare domain, or `server/tool`.',
  },
  'idle-rule': {
    severity: 'warning',
    meaning: "No call can meet every key of a rule's `when`, so the rule does nothing.",
    hint: 'Every key must match. For one thing or another, write a rule for each.',
  },
  'rule-not-adopted': {
    severity: 'warning',
    secret: true,
    meaning:
      "A host's own permission rule was not taken into a Policy. It stays in its file, and huoban does not touch it.",
    hint: 'Leave it, or write the nearest rule in a Policy and remove this one.',
  },
  'loss-policy': {
    severity: 'warning',
    loss: true,
    meaning: 'A deny or an ask holds on a host neither natively nor through the guard hook.',
    hint: "If the host has hooks, remove `guard: false` and leave the host's hooks on. Otherwise limit the rule with `hosts`.",
  },
  'loss-policy-unguarded': {
    severity: 'warning',
    loss: true,
    meaning:
      "A host's own rule misses other spellings of a call, such as `env git push`, and the host would run them unasked.",
    hint: 'Remove `guard: false` from the Policy, so that `compile` installs the guard hook.',
  },
  'loss-policy-allow': {
    severity: 'warning',
    loss: true,
    meaning:
      'A host is not given an allow, because it cannot say it or because it would grant more than the Policy does.',
    hint: "The host's own default applies. Limit the rule with `hosts` to accept that.",
  },
} satisfies CodeTable;
