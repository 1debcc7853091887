import { facts, figure } from "../figures";
import type { Breakdown, Row } from "../protocol";
import type { Page, PageEvent } from "./messages";

declare function acquireVsCodeApi(): { postMessage(event: PageEvent): void };
const extension = acquireVsCodeApi();

/** Strings become text nodes, so nothing in a prompt can become markup. */
function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const created = document.createElement(tag);
  created.className = className;
  created.append(...children);
  return created;
}

function percent(part: number, whole: number): string {
  return `${Math.min(100, (100 * part) / (whole || 1))}%`;
}

function section(prompt: Breakdown, title: string): HTMLElement {
  const [size, ...others] = facts(prompt);
  const [, figures = "", unit = ""] = /^([≥~\d,/ ]*\d)(.*)$/.exec(size) ?? [];
  const total = element("strong", prompt.state, figures);
  const details = [...others, prompt.tokenizer].map((fact) => element("span", "", fact));
  return element(
    "section",
    "",
    element("h2", "", prompt.name ?? title),
    element("p", "total", total, unit),
    element("p", "quiet facts", ...details),
    bar(prompt),
    legend(prompt),
    ...prompt.notes.map((note) => element("p", "quiet note", note)),
    element("div", "rows", ...prompt.rows.flatMap((row) => rows(row, prompt.tokens, 0))),
  );
}

function bar({ bar: segments, limit }: Breakdown): HTMLElement {
  const length = segments.reduce((sum, { tokens }) => sum + tokens, 0);
  const drawn = element("div", "bar");
  for (const { kind, label, tokens } of segments) {
    const segment = drawn.appendChild(element("span", kind));
    segment.style.width = percent(tokens, length);
    segment.title = `${label}: ${figure(tokens)}`;
  }
  const reply = segments.find(({ kind }) => kind === "reply")?.tokens ?? 0;
  if (limit !== null && limit < length - reply) {
    const excess = drawn.appendChild(element("span", "excess"));
    excess.style.left = percent(limit, length);
    excess.style.right = percent(reply, length);
    excess.title = `Past the limit of ${figure(limit)}`;
  }
  return drawn;
}

function legend({ bar: segments }: Breakdown): HTMLElement {
  const entries = segments.map(({ kind, label, tokens }) =>
    element("li", "", element("span", `swatch ${kind}`), ...nameAndCount(label, tokens)),
  );
  return element("ul", "legend", ...entries);
}

function rows(row: Row, total: number, depth: number): HTMLElement[] {
  const [name, count] = nameAndCount(row.name, row.tokens);
  const tags = [row.neverTrim && "never-trim", row.loads !== "always" && row.loads];
  const tag = element("span", "quiet tag", tags.filter(Boolean).join(", "));
  const share = element("span", `share ${row.neverTrim ? "protected" : "other"}`);
  share.style.width = percent(row.loads === "always" ? row.tokens : 0, total);

  const button = element("button", "row", share, name, tag, count);
  button.style.setProperty("--depth", String(depth));
  button.title = row.name;
  button.onclick = () => extension.postMessage(row.location);
  return [button, ...row.rows.flatMap((inner) => rows(inner, total, depth + 1))];
}

function nameAndCount(name: string, tokens: number): [HTMLElement, HTMLElement] {
  return [element("span", "name", name), element("span", "count", figure(tokens))];
}

addEventListener("message", ({ data: { title, prompts, message } }: MessageEvent<Page>) => {
  const sections = prompts.map((prompt) => section(prompt, title));
  document.body.replaceChildren(...(sections.length ? sections : [element("p", "note", message)]));
});
extension.postMessage("ready");
