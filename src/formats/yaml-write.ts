import type { Document, Node } from 'yaml';
import { library } from '../libraries/library.js';
import { YAML_OPTIONS } from './yaml-nodes.js';

export const YAML_STYLE = {
  lineWidth: 0,
  blockQuote: 'literal',
  doubleQuotedAsJSON: true,
  flowCollectionPadding: false,
} as const;

// The library writes these in forms that read back as something else: blank text, and the key that merges maps.
const NEEDS_QUOTES = /^\s*$|^<<$|^\uFEFF/;

function documentOf(value: unknown): Document {
  const yaml = library('yaml');
  // Many tools still read YAML 1.1, where a bare `no` or `2027-01-04` is not text.
  const options = { ...YAML_OPTIONS, merge: false, aliasDuplicateObjects: false, compat: 'yaml-1.1' };
  const document = new yaml.Document(value, options);
  yaml.visit(document, {
    Scalar(_, scalar) {
      if (typeof scalar.value === 'string' && NEEDS_QUOTES.test(scalar.value)) scalar.type = 'QUOTE_DOUBLE';
    },
  });
  return document;
}

export const yamlNode = (value: unknown): Node => documentOf(value).contents!;

/** YAML as huoban writes it: no folded lines, no aliases, and prose in literal blocks. */
export const formatYaml = (value: unknown): string => documentOf(value).toString(YAML_STYLE);
