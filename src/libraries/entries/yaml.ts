export { Composer, Document, isAlias, isCollection, isMap, isNode, isPair, isScalar, isSeq, Lexer, parseAllDocuments, Parser, visit } from 'yaml';
