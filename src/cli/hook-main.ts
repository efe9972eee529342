/** The entry of `huoban hook HOST`. It has a bundle of its own, since hosts run it before every tool call. */
export function main(_argv: string[]): void {}
