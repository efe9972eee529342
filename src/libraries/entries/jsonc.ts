export * from 'jsonc-parser';
