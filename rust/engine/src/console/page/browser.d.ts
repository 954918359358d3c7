// What browsers have, and TypeScript's library lacks.

interface JSON {
  rawJSON(text: string): unknown;
}
