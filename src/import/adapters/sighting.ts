import type { Companion } from '../../compile/adapters/companions.js';
import type { EntryKey } from '../../compile/emission.js';
import { refuse } from '../../diagnostics/diagnostic.js';
import type { Venue } from '../../hosts/adapter-places.js';
import { spellingOf, type Spelling } from '../../hosts/dialects/dialect.js';
import type { JsonMap } from '../../standard/json.js';

/** What a skill, subagent or command is made of, besides its values. */
export interface SightedFiles {
  /** The file with the front matter, as the host sees it and as it really is. */
  main: string;
  real: string;
  bytes: Buffer;
  executable: boolean;
  companions: Companion[];
}

/** One thing in one place of a host, which can be adopted exactly. */
export interface Sighting {
  venue: Venue;
  /** Its file, skill folder or settings file. */
  path: string;
  name: string;
  native: JsonMap;
  common: JsonMap;
  spelling: Spelling;
  files?: SightedFiles;
  /** The entry that holds a server or a hook. */
  entry?: EntryKey;
}

/** Reads a host's form, and refuses it unless it can be written back the same. */
export function sight(venue: Venue, path: string, name: string, native: JsonMap): Sighting {
  const common = venue.owner.dialect.read(native, name);
  const spelling =
    spellingOf(venue.owner.dialect, common, name, native) ??
    refuse('not-adopted', 'huoban could not write it back the same.');
  return { venue, path, name, native, common, spelling };
}
