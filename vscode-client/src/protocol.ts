// What the server adds to LSP. docs/editor-protocol.md describes each field.
import type { Diagnostic, Location, Range, TextEdit } from "vscode-languageclient";

export const CARD_SCHEME = "promptsize-card";
export const PROSE_LANGUAGE = "promptsize-prose";

export interface Summary {
  name: string | null;
  range: Range;
  tokens: number;
  budget: number | null;
  exact: boolean;
  tokenizer: string;
  state: "none" | "ok" | "near" | "over";
  label: string;
  lore: string | null;
}

export interface Status {
  uri: string;
  version: number;
  prompts: Summary[];
  unreadable: string | null;
  neverTrim: Range[];
  cuts: Range[];
  isSource: boolean;
  partOf: Summary[];
  neverSent: Range[];
  proseUri: string | null;
  mistake: string | null;
}

export interface Fix {
  title: string;
  changes: { textDocument: { uri: string; version?: number | null }; edits: TextEdit[] }[];
  newFiles: { uri: string; text: string }[];
}

export interface Shortened extends Fix {
  message: string;
}

export interface Way {
  means: "move" | "rewrite" | "drop";
  fix: Fix | null;
}

export interface Card {
  text: string;
  token: string;
}

export interface Count {
  tokens: number;
  exact: boolean;
}

export interface Breakdown extends Summary {
  bars: Bar[];
  rows: Row[];
  notes: string[];
}

export interface CardDescription {
  prompts: Breakdown[];
  diagnostics: Diagnostic[];
}

export interface Bar {
  title: string;
  segments: Segment[];
  limit: number | null;
  notes: string[];
}

export interface Segment {
  kind: "protected" | "other" | "lore" | "dropped" | "room" | "reply";
  label: string;
  tokens: number;
}

export interface Row {
  name: string;
  kind: string;
  tokens: number;
  neverTrim: boolean;
  loads: "always" | "on-demand" | "alternative";
  location: Location;
  rows: Row[];
  opening: string;
  neverSent: boolean;
  notes: string[];
}
