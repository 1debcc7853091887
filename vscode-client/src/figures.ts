import type { Count, Summary } from "./protocol";

/** Grouped as in the server's messages, whatever the user's locale. */
export function figure(tokens: number): string {
  return tokens.toLocaleString("en-US");
}

export function counted({ tokens, exact }: Count): string {
  return (exact ? "" : "~") + figure(tokens);
}

export function againstBudget(prompt: Summary): string {
  return counted(prompt) + (prompt.budget === null ? "" : ` / ${figure(prompt.budget)}`);
}
