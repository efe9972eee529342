import type { Event, ScalarEvent } from 'js-yaml';
import { library } from '../libraries/library.js';
import type { ValuePath } from '../standard/json.js';

// Warming up `yaml` takes as long as starting Node, and js-yaml a quarter of that. So js-yaml reads well-formed, plain
// files, and `yaml` the rest, every mistake and every edit. A property test holds the two to the same answers.

const MOST_DEPTH = 32;
// oxlint-disable-next-line no-control-regex
const CONTROL_OR_TAB = /[\0-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/;
// Directives, document ends, escapes that can split a character, `?` keys, numbers that overflow, and a comment
// in the margin between a key and its value.
const DISPUTED = /^%|^\.\.\.|\\u|\?(?<=(?:^|[:,[{-]) *\?)|(?<![\w.])[\d.]+e\+?\d{3,}(?!\w)|\n#(?<=[:-]\s*\n#)/im;

/** The two also differ on merge keys and empty ones, and a number that is not finite is a mistake. */
function isAgreed(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return typeof value !== 'number' || Number.isFinite(value);
  return !('null' in value) && !('<<' in value) && Object.values(value).every(isAgreed);
}

const isPlain = (event: Event): boolean => !('tagStart' in event) || (event.tagStart < 0 && event.anchorStart < 0);

/** js-yaml lets a block's key follow a closing quote or bracket on one line, which YAML does not. */
function keysStartLines(events: readonly Event[], text: string): boolean {
  const { COLLECTION_STYLE, EVENT_ID, SCALAR_STYLE } = library('quickYaml');
  const open: { isBlockMap: boolean; nodes: number }[] = [];
  return events.every((event) => {
    if (event.type === EVENT_ID.POP) return open.pop();
    const parent = open.at(-1);
    const isLaterKey = parent?.isBlockMap && parent.nodes++ % 2 === 0 && parent.nodes > 1;
    if (event.type !== EVENT_ID.SCALAR) {
      return open.push({
        isBlockMap: event.type === EVENT_ID.MAPPING && event.style === COLLECTION_STYLE.BLOCK,
        nodes: 0,
      });
    }
    let before = event.valueStart - (event.style === SCALAR_STYLE.PLAIN ? 1 : 2);
    while (isLaterKey && text[before] === ' ') before--;
    return !isLaterKey || text[before] === '\n';
  });
}

const eventsOf = (text: string): Event[] => library('quickYaml').parseEvents(text, { maxDepth: MOST_DEPTH });

/** The value of each document, or `undefined` if it takes `yaml` to say. */
export function readQuickYaml(text: string): unknown[] | undefined {
  if (CONTROL_OR_TAB.test(text) || DISPUTED.test(text) || !text.isWellFormed()) return undefined;
  const { constructFromEvents, YAMLException } = library('quickYaml');
  try {
    const events = eventsOf(text);
    const values =
      events.every(isPlain) && keysStartLines(events, text)
        ? constructFromEvents(events, { source: text, maxAliases: 0 })
        : [];
    return values.length > 0 && values.every((value) => value && typeof value === 'object' && isAgreed(value))
      ? values
      : undefined;
  } catch (error) {
    if (error instanceof YAMLException) return undefined;
    throw error;
  }
}

/** The offsets of one member of a map or list. */
export interface Mark {
  key: number;
  /** Absent for block text, whose header the events do not place. */
  value?: number;
  /** Where the first line of literal block text is. */
  text?: number;
  members?: Map<string, Mark>;
}

function markScalar(event: ScalarEvent, key: number | undefined): Mark | undefined {
  const { SCALAR_STYLE } = library('quickYaml');
  if (event.valueStart === event.valueEnd && event.style >= SCALAR_STYLE.LITERAL_BLOCK) return undefined;
  if (event.valueStart < 0) return key === undefined ? undefined : { key, value: key };
  if (event.style === SCALAR_STYLE.LITERAL_BLOCK)
    return key === undefined ? undefined : { key, text: event.valueStart };
  if (event.style === SCALAR_STYLE.FOLDED_BLOCK) return undefined;
  const value = event.valueStart - Number(event.style !== SCALAR_STYLE.PLAIN);
  return { key: key ?? value, value };
}

/** Makes a function that finds a member of a document of text that `readQuickYaml` reads. */
export function quickMarks(text: string): (index: number, path: ValuePath) => Mark | undefined {
  const { COLLECTION_STYLE, EVENT_ID, getScalarValue } = library('quickYaml');
  const events = eventsOf(text).values();
  const next = (): Event => events.next().value!;
  const mark = (event: Event, key?: number): Mark | undefined => {
    if (event.type === EVENT_ID.SCALAR) return markScalar(event, key);
    if (event.type !== EVENT_ID.MAPPING && event.type !== EVENT_ID.SEQUENCE) return undefined;
    const members = new Map<string, Mark>();
    for (let child = next(), count = 0; child.type !== EVENT_ID.POP; child = next()) {
      const isPair = event.type === EVENT_ID.MAPPING;
      const member = isPair ? mark(next(), mark(child)?.key) : mark(child);
      if (member) members.set(isPair ? getScalarValue(text, child as ScalarEvent) : String(count), member);
      count++;
    }
    // A finding about a block points at its key.
    return {
      key: key ?? event.start,
      value: event.style === COLLECTION_STYLE.FLOW ? event.start : (key ?? event.start),
      members,
    };
  };
  const roots: (Mark | undefined)[] = [];
  for (const event of events) if (event.type === EVENT_ID.DOCUMENT) roots.push(mark(next()));
  return (index, path) => path.reduce((parent, name) => parent?.members?.get(String(name)), roots[index]);
}
