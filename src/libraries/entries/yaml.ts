export { Document, isAlias, isMap, isNode, isScalar, isSeq, parseAllDocuments, parseDocument, stringify } from 'yaml';
