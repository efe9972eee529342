export { createScanner, findNodeAtLocation, parseTree, printParseErrorCode, stripComments, visit } from 'jsonc-parser';
