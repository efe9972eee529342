const TOKEN_SHAPES =
  /\b(?:sk-[\w-]{16,}|[sr]k_(?:live|test)_\w{10,}|gh[pousr]_\w{16,}|github_pat_\w{16,}|glpat-[\w-]{16,}|xox[abeprs]-[\w-]{10,}|A[KS]IA[A-Z0-9]{16}|AIza[\w-]{30,}|npm_\w{30,}|hf_\w{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)/g;
const URL_PASSWORD = /(:\/\/[^\s/:@]*:)(?!\$)[^\s/@]+(?=@)/g;
const NAMED_VALUE =
  /((?:token|secret|password|passwd|credentials?|api[_-]?key|access[_-]?key|authorization)["']?\s{0,4}[:=,]\s{0,4}["']?(?:Bearer |Basic )?)(?!\$|\{env:|Bearer |Basic )[^\s"',&]{4,}/gi;

/** Hides what looks like a credential in text that is about to be shown. */
export const redactSecrets = (text: string): string =>
  text.replace(TOKEN_SHAPES, '[hidden]').replace(URL_PASSWORD, '$1[hidden]').replace(NAMED_VALUE, '$1[hidden]');
