import type { Count, Summary } from "./protocol";

/** Grouped as in the server's messages, whatever the user's locale. */
export function figure(tokens: number): string {
  return tokens.toLocaleString("en-US");
}

export function counted({ tokens, exact }: Count): string {
  return (exact ? "" : "~") + figure(tokens);
}

/** The label opens with the size against the tightest limit, in that limit's own unit. */
export function facts({ label }: Summary): [size: string, ...others: string[]] {
  const [size = "", ...others] = label.split(" · ");
  return [size, ...others];
}
