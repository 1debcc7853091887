import { figure } from "../figures";
import type { Bar } from "../protocol";
import { count, element, notes, percent } from "./elements";

/** `headline` stands above all the bars, so no title repeats it. */
export function titledBar(bar: Bar, headline: string): HTMLElement {
  const title = bar.title === headline ? [] : [element("h3", "", bar.title)];
  return element("div", "", ...title, drawn(bar), legend(bar), ...notes(bar.notes));
}

function drawn({ segments, limit }: Bar): HTMLElement {
  const length = segments.reduce((sum, { tokens }) => sum + tokens, 0);
  const bar = element("div", "bar");
  for (const { kind, label, tokens } of segments) {
    const segment = bar.appendChild(element("span", kind));
    segment.style.width = percent(tokens, length);
    segment.title = `${label}: ${figure(tokens)}`;
  }
  const reply = segments.find(({ kind }) => kind === "reply")?.tokens ?? 0;
  if (limit !== null && limit < length - reply) {
    const excess = bar.appendChild(element("span", "excess"));
    excess.style.left = percent(limit, length);
    excess.style.right = percent(reply, length);
    excess.title = `Past the limit of ${figure(limit)}`;
  }
  return bar;
}

function legend({ segments }: Bar): HTMLElement {
  const entries = segments.map(({ kind, label, tokens }) =>
    element(
      "li",
      "",
      element("span", `swatch ${kind}`),
      element("span", "name", label),
      count(tokens),
    ),
  );
  return element("ul", "legend", ...entries);
}
