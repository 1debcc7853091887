import { Range } from "vscode";
import { Range as LspRange } from "vscode-languageclient";

export function toRange({ start, end }: LspRange): Range {
  return new Range(start.line, start.character, end.line, end.character);
}

export function fromRange({ start, end }: Range): LspRange {
  return LspRange.create(start.line, start.character, end.line, end.character);
}
