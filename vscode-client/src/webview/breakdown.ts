import { facts } from "../figures";
import type { Breakdown, Row } from "../protocol";
import { titledBar } from "./bars";
import { button, count, element, extension, notes, percent } from "./elements";
import type { Page } from "./messages";

const ERROR = 1;
const MOST_PROBLEMS = 5;
let shown: Page | undefined;

function draw(page: Page): void {
  shown = page;
  const sections = page.prompts.map((prompt) => section(prompt, page));
  const main = element(
    "main",
    "",
    ...(sections.length ? sections : [element("p", "note", page.message)]),
  );
  document.body.classList.toggle("tab", !!page.tab);
  document.body.replaceChildren(...picture(page), main);
}

function picture({ card, tab, title }: Page): HTMLElement[] {
  if (!tab?.picture) return [];
  const image = Object.assign(new Image(), { src: tab.picture, alt: title });
  if (!card) return [element("div", "picture", image)];
  image.title = "Edit as prose";
  return [button("picture", { uri: card.uri, view: "prose" }, image)];
}

function section(prompt: Breakdown, page: Page): HTMLElement {
  const [size, ...others] = facts(prompt);
  const [, figures = "", unit = ""] = /^([≥~\d,/ ]*\d)(.*)$/.exec(size) ?? [];
  const total = element("strong", prompt.state, figures);
  const details = [...others, prompt.tokenizer].map((fact) => element("span", "", fact));
  return element(
    "section",
    "",
    element("h2", "", prompt.name ?? page.title),
    element("p", "total", total, unit),
    element("p", "quiet facts", ...details),
    ...aboutCard(page),
    ...prompt.bars.map((bar) => titledBar(bar, size)),
    ...notes(prompt.notes),
    element("div", "rows", sorter(), ...rows(prompt.rows, prompt.tokens, 0)),
  );
}

function aboutCard({ card, tab }: Page): HTMLElement[] {
  if (!card) return [];
  const { uri, problems } = card;
  const prose = button("primary", { uri, view: "prose" }, "Edit as prose");
  if (!tab) return [element("p", "views", prose)];
  const listed = problems
    .slice(0, MOST_PROBLEMS)
    .map(({ severity, message, range }) =>
      button(
        `problem ${severity === ERROR ? "error" : "warning"}`,
        { uri, range },
        String(message),
      ),
    );
  const rest = problems.length - listed.length;
  return [
    element("p", "views", prose, button("", { uri, view: "json" }, "Open as JSON")),
    ...listed,
    ...notes(rest ? [`The prose view shows ${rest} more.`] : []),
  ];
}

function sorter(): HTMLElement {
  const bySize = !!extension.getState()?.bySize;
  const toggle = element("button", "sorter", bySize ? "Show in order" : "Sort by size");
  toggle.onclick = () => {
    extension.setState({ bySize: !bySize });
    if (shown) draw(shown);
    document.querySelector<HTMLElement>(".sorter")?.focus();
  };
  return toggle;
}

function rows(siblings: Row[], total: number, depth: number): HTMLElement[] {
  const bySize = extension.getState()?.bySize;
  const ordered = bySize ? siblings.toSorted((one, other) => other.tokens - one.tokens) : siblings;
  return ordered.flatMap((each) => [row(each, total, depth), ...rows(each.rows, total, depth + 1)]);
}

function row(part: Row, total: number, depth: number): HTMLElement {
  const { opening, notes: tags } = part;
  const name = element("span", "name", part.name, " ", element("span", "quiet", opening));
  const tag = element(
    "span",
    `tag ${part.neverSent ? "over" : "quiet"}`,
    part.neverSent ? "never sent" : tags.join(", "),
  );
  const share = element("span", `share ${part.neverTrim ? "protected" : "other"}`);
  share.style.width = percent(part.loads === "always" ? part.tokens : 0, total);

  const drawn = button("row", part.location, share, name, tag, count(part.tokens));
  drawn.style.setProperty("--depth", String(depth));
  drawn.title = [part.name, opening, ...tags].filter(Boolean).join("\n");
  return drawn;
}

addEventListener("message", ({ data }: MessageEvent<Page>) => draw(data));
extension.postMessage("ready");
