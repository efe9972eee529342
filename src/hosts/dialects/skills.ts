import type { JsonMap } from '../../standard/json.js';
import type { SkillDialectId } from '../host.js';
import { BODY, descriptionOf, type Dialect } from './dialect.js';

/** The Agent Skills specification's limit on a description. */
export const LONGEST_DESCRIPTION = 1024;

/** Some hosts skip a skill that lacks these two keys. */
const completed = (skill: JsonMap, name: string): JsonMap => ({
  ...skill,
  name: skill.name ?? name,
  description: descriptionOf(skill, name),
});

// Every host passes over keys that it does not know, so they all stay in the file.
const claude: Dialect = {
  write: (common, { name }) => completed(common, name),
  read: (native) => native,
  meaning: (native, name) => [native.name ?? name, descriptionOf(native, name), native[BODY]],
};

export const SKILL_DIALECTS: Record<SkillDialectId, Dialect> = {
  claude,
  standard: {
    ...claude,
    write(common, { name, lose }) {
      if (common['disable-model-invocation'] === true) {
        lose('loss-dropped-keys', 'ignores `disable-model-invocation`, so its model may start the skill unasked');
      }
      return completed(common, name);
    },
  },
  copilot: {
    ...claude,
    write(common, { name, lose }) {
      if (descriptionOf(common, name).length > LONGEST_DESCRIPTION) {
        lose('loss-unsupported', `skips a skill whose description is over ${LONGEST_DESCRIPTION} characters`);
      }
      return completed(common, name);
    },
  },
};
