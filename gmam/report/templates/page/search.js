// A search is whole words, "phrases" and beginnings such as fingerprint*. All of them must be there.

// Scripts that put no spaces between words have no whole words to tell.
const WORD_CHARACTER = /(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}])[\p{L}\p{M}\p{N}]/u.source;
const [STARTS_WORD, ENDS_WORD] = [new RegExp(`^${WORD_CHARACTER}`, "u"), new RegExp(`${WORD_CHARACTER}$`, "u")];

function termPattern(term) {
  const stem = term.replace(/(?<=.)\*$/, "");
  const literal = stem.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/['’]/g, "['’]").replace(/\s+/g, "\\s+");
  // Looking back only after a match lets the engine skip through the text.
  const start = STARTS_WORD.test(stem) ? `(?<!${WORD_CHARACTER}${literal})` : "";
  const end = stem !== term ? `(?:${WORD_CHARACTER})*` : ENDS_WORD.test(stem) ? `(?!${WORD_CHARACTER})` : "";
  return literal + start + end;
}

function parseSearch(search) {
  const terms = [...search.matchAll(/["“”„]([^"“”„]*)["“”]?|[^\s"“”„]+/g)].map(([word, phrase]) => (phrase ?? word).trim());
  const patterns = terms.filter(Boolean).sort((first, second) => second.length - first.length).map(termPattern);
  if (!patterns.length) return null;
  const wanted = patterns.map((pattern) => new RegExp(pattern, "iu"));
  return {
    finds: (texts) => wanted.every((term) => texts.some((text) => term.test(text))),
    anyTerm: new RegExp(`(${patterns.join("|")})`, "iu"),
  };
}
