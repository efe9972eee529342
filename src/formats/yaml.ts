import type { CST, Document, YAMLError } from 'yaml';
import { refuse, type Location } from '../diagnostics/diagnostic.js';
import { locator } from '../files/text.js';
import { library } from '../libraries/library.js';
import { MAX_NESTING, MAX_OBJECTS } from '../standard/limits.js';
import { slipHint, refuseNesting, refuseUnhashable, type SourceDocument } from './document.js';
import { quickMarks, readQuickYaml } from './quick-yaml.js';
import { editYaml } from './yaml-edit.js';
import { findWritten, keyText, offsetOf, YAML_OPTIONS } from './yaml-nodes.js';

export { formatYaml } from './yaml-write.js';

const QUOTE_IT = 'Put the value in quotes.';
const HINTS: Partial<Record<YAMLError['code'], string>> = {
  BLOCK_AS_IMPLICIT_KEY: 'Quote a value that holds ": ", and check the indentation.',
  BAD_INDENT: 'Line the item up with its neighbours, and close any bracket above it.',
  BAD_SCALAR_START: QUOTE_IT,
  TAG_RESOLVE_FAILED: QUOTE_IT,
  TAB_AS_INDENT: 'Indent with spaces.',
};

const MOST_STRAY_TOKENS = 1000;

type Locate = (offset: number) => Location;

function refuseBadNodes(root: unknown, at: Locate): void {
  const yaml = library('yaml');
  const anchors = new Set<string>();
  const visit = (node: unknown, depth: number): void => {
    if (!yaml.isNode(node)) return;
    const offset = node.range?.[0] ?? 0;
    if (depth > MAX_NESTING) refuseNesting(at(offset));
    if (node.anchor) anchors.add(node.anchor);
    if (yaml.isAlias(node) && !anchors.has(node.source)) {
      refuse(
        'syntax-error',
        'A value that starts with * is a YAML alias, and no anchor has this name.',
        at(offset),
        QUOTE_IT,
      );
    }
    if (yaml.isSeq(node)) for (const item of node.items) visit(item, depth + 1);
    if (!yaml.isMap(node)) return;
    const keys = new Set<string>();
    for (const pair of node.items) {
      const keyOffset = yaml.isNode(pair.key) ? (pair.key.range?.[0] ?? offset) : offset;
      if (yaml.isMap(pair.key) || yaml.isSeq(pair.key))
        refuse('syntax-error', 'A key must be text.', at(keyOffset), QUOTE_IT);
      // The library drops what follows such a key.
      if (!node.flow && !pair.value) refuse('syntax-error', 'A key after ? needs a value.', at(keyOffset), QUOTE_IT);
      const key = keyText(pair);
      const isNextObject = depth === 0 && (key === 'apiVersion' || key === 'kind');
      const hint = isNextObject
        ? 'Keep one of them, or start the next object with a line of `---`.'
        : 'Keep one of them.';
      if (keys.has(key)) refuse('syntax-error', `The key "${key}" is written twice.`, at(keyOffset), hint);
      keys.add(key);
      visit(pair.key, depth + 1);
      visit(pair.value, depth + 1);
    }
  };
  visit(root, 0);
}

const CLOSERS: Record<string, string> = { '[': ']', '{': '}', '"': '"', "'": "'" };

/** Where the innermost bracket or quote before `offset` opens that never closes. The library tells only where it gave up. */
function unclosedBefore(document: Document, text: string, offset: number): number | undefined {
  const yaml = library('yaml');
  let found: number | undefined;
  yaml.visit(document, {
    Value(_, node) {
      const [start, end] = node.range ?? [0, 0];
      const isDelimited = yaml.isScalar(node) ? node.type?.startsWith('QUOTE') : node.flow;
      const closer = isDelimited && CLOSERS[text[start]!];
      if (closer && start < offset && (end - start < 2 || text[end - 1] !== closer)) found = start;
    },
  });
  return found;
}

function valueOf(document: Document, text: string, at: Locate): unknown {
  // What follows the first error is usually its echo. An unknown tag would silently drop text such as `!dist/**`.
  const error = document.errors[0] ?? document.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
  if (error) {
    const open =
      error.code === 'MISSING_CHAR' || error.code === 'BAD_INDENT'
        ? unclosedBefore(document, text, error.pos[0])
        : undefined;
    if (open !== undefined) {
      const hint = `End it with ${CLOSERS[text[open]!]}, and indent any further lines of it.`;
      refuse('syntax-error', `This is not valid YAML: this ${text[open]} never closes.`, at(open), hint);
    }
    const line = text.slice(text.lastIndexOf('\n', error.pos[0] - 1) + 1);
    const hint = slipHint(line) ?? HINTS[error.code];
    refuse('syntax-error', `This is not valid YAML: ${error.message}.`, at(error.pos[0]), hint);
  }
  refuseBadNodes(document.contents, at);
  try {
    return document.toJS();
  } catch (cause) {
    const start = at(document.range?.[0] ?? 0);
    if (cause instanceof ReferenceError) {
      refuse('limit-exceeded', "Aliases expand past the YAML library's limit.", start, 'Use fewer aliases.');
    }
    return refuse('syntax-error', `This is not valid YAML: ${(cause as Error).message}.`, start);
  }
}

/** The parser's tokens. Input that would exhaust the memory is cut short, as soon as it is known to be wrong. */
function* boundedTokens(text: string, at: Locate): Generator<CST.Token> {
  const { Lexer, Parser } = library('yaml');
  const parser = new Parser();
  let [documents, errors] = [0, 0];
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      if (token.type === 'document' && ++documents > MAX_OBJECTS) refuseTooManyDocuments(at(token.offset));
      if (token.type === 'error' && ++errors > MOST_STRAY_TOKENS) return;
      yield token;
    }
    // Beside the collections, the stack holds the document and a scalar.
    if (parser.stack.length > MAX_NESTING + 2) refuseNesting(at(parser.offset - 1));
  }
  yield* parser.end();
}

function refuseTooManyDocuments(at: Location): never {
  return refuse('limit-exceeded', `This file is over the limit of ${MAX_OBJECTS.toLocaleString('en')} objects.`, at);
}

function parseEach(text: string, at: Locate): Iterable<Document> {
  const { Composer } = library('yaml');
  // Without a forced document, the errors of a file that has none would be lost.
  return new Composer(YAML_OPTIONS).compose(boundedTokens(text, at), true, text.length);
}

/** Gives positions to values already parsed from `text`, by parsing it again when one is asked for. */
function yamlDocuments(file: string, text: string, values: unknown[], firstLine = 1): SourceDocument[] {
  let parsed: Document[] | undefined;
  const at = locator(file, text, firstLine);
  return values.map((value, index) => {
    const document = (): Document => (parsed ??= [...parseEach(text, at)])[index]!;
    return {
      value,
      locate: (path, part) => at(offsetOf(document(), path, part)),
      locateLine(path, offset) {
        const { line } = at(offsetOf(document(), path));
        const type = (findWritten(document(), path).node as { type?: string } | undefined)?.type;
        return { file, line: type === 'BLOCK_LITERAL' ? line + 1 + offset : line };
      },
      edit: (current, path, next) => editYaml(current, index, path, next),
    };
  });
}

/** Asks `yaml` only for the positions that the quick reader lacks, so that a warning costs little. */
function quickDocuments(file: string, text: string, values: unknown[], firstLine: number): SourceDocument[] {
  let marks: ReturnType<typeof quickMarks> | undefined;
  const at = locator(file, text, firstLine);
  return yamlDocuments(file, text, values, firstLine).map((full, index) => ({
    value: full.value,
    edit: full.edit,
    locate(path, part = 'value') {
      const offset = (marks ??= quickMarks(text))(index, path)?.[part];
      return offset === undefined ? full.locate(path, part) : at(offset);
    },
    locateLine(path, offset) {
      const start = (marks ??= quickMarks(text))(index, path)?.text;
      return start === undefined ? full.locateLine(path, offset) : { file, line: at(start).line + offset };
    },
  }));
}

/** The documents of a YAML file; an empty one has the value `null`. `onError` lets the others be read. */
export function parseYaml(
  file: string,
  text: string,
  { firstLine = 1, onError }: { firstLine?: number; onError?: (error: unknown) => void } = {},
): SourceDocument[] {
  const quick = readQuickYaml(text);
  if (quick && quick.length <= MAX_OBJECTS) return quickDocuments(file, text, quick, firstLine);

  const at = locator(file, text, firstLine);
  const values: unknown[] = [];
  for (const document of parseEach(text, at)) {
    try {
      const value = valueOf(document, text, at);
      refuseUnhashable({ value, locate: (path) => at(offsetOf(document, path)) });
      values.push(value);
    } catch (error) {
      if (!onError) throw error;
      values.push(null);
      onError(error);
    }
  }
  return yamlDocuments(file, text, values, firstLine);
}
