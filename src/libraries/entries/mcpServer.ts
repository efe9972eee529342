export { McpServer, ResourceTemplate } from '@modelcontextprotocol/sdk/server/mcp.js';
export { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
// Named one by one, since the whole of zod would bring its forty languages.
export { array, boolean, enum as oneOf, looseObject, number, record, strictObject, string, unknown } from 'zod';
