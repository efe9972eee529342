import { finding, type Diagnostic, type Location } from '../diagnostics/diagnostic.js';
import { didYouMean } from '../diagnostics/wording.js';
import { HOST_IDS, type Extensions } from '../standard/envelope.js';

/** The keys of `extensions` that are neither a host's id nor a DNS name. */
export const unknownHostFindings = (extensions: Extensions, locateKey: (key: string) => Location): Diagnostic[] =>
  Object.keys(extensions)
    .filter((key) => !key.includes('.') && !HOST_IDS.some((id) => id === key))
    .map((key) => {
      const hint = didYouMean(key, HOST_IDS) ?? 'Key an extension by host id or DNS name.';
      return finding('unknown-field', `Unknown host "${key}" in extensions.`, locateKey(key), hint);
    });
