// Unpacks what page_data.py packed, each part when it is first needed.

function unpack(script) {
  const binary = atob(script.textContent);
  const bytes = new Uint8Array(binary.length);
  for (let place = 0; place < binary.length; place++) bytes[place] = binary.charCodeAt(place);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
}

function once(load) {
  let loading;
  return () => (loading ??= load());
}

const chunksOf = (kind) => [...document.querySelectorAll(`script.${kind}`)].map((script) => once(() => unpack(script)));
const [textChunks, graphChunks] = [chunksOf("texts"), chunksOf("graphs")];
const rowOf = async (chunks, { index }) => (await chunks[Math.floor(index / DOCUMENTS_PER_CHUNK)]())[index % DOCUMENTS_PER_CHUNK];
const textOf = (comment) => rowOf(textChunks, comment);
const graphOf = (comment) => rowOf(graphChunks, comment);

let comments, themes, noTheme, requests, letters;

const loadIndex = once(async () => {
  const { strings, ...packed } = await unpack(document.getElementById("index"));
  comments = packed.comments.map(([id, row, person, people, letter, rowStatus, status, group], index) => ({
    index, id, row, person, people, letter, rowStatus: strings[rowStatus], status: strings[status], group: strings[group], text: "",
  }));
  const quotation = ([index, start, end, label, score, leadIn]) => ({
    comment: comments[index], start, end, label: strings[label], score, leadIn: strings[leadIn] ?? "",
  });
  themes = packed.themes.map(([name, description, passages], number) => ({
    number, name, description, passages: passages.map(quotation),
  }));
  noTheme = { number: "none", name: "In no theme", passages: packed.unthemed.map((index) => quotation([index, 0, 0])) };
  requests = packed.requests.map(([quotations, reasons, theme, opposes, opposite, name], number) => ({
    name,
    number, opposes, opposite,
    theme: themes[theme] ?? noTheme,
    quotations: quotations.map(quotation),
    reasons: reasons.map(([quotations, isObjection]) => ({ quotations: quotations.map(quotation), isObjection })),
  }));
  letters = packed.letters.map(([senders, additions]) => ({
    senders: senders.map((index) => comments[index]),
    additions: additions.map(([index, sentences]) => ({ comment: comments[index], sentences })),
  }));
});

// Only a search needs every text at once.
const loadAllTexts = once(async () => {
  const texts = (await Promise.all(textChunks.map((load) => load()))).flat();
  for (const comment of comments) comment.text = texts[comment.index];
});
