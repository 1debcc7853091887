import { figure } from "../figures";
import type { PageEvent } from "./messages";

declare function acquireVsCodeApi(): {
  postMessage(event: PageEvent): void;
  getState(): { bySize: boolean } | undefined;
  setState(state: { bySize: boolean }): void;
};
export const extension = acquireVsCodeApi();

type Content = (Node | string)[];

/** Strings become text nodes, so nothing in a prompt can become markup. */
export function element(tag: string, className: string, ...children: Content): HTMLElement {
  const created = document.createElement(tag);
  created.className = className;
  created.append(...children);
  return created;
}

export function button(className: string, event: PageEvent, ...children: Content): HTMLElement {
  const created = element("button", className, ...children);
  created.onclick = () => extension.postMessage(event);
  return created;
}

export function percent(part: number, whole: number): string {
  return `${Math.min(100, (100 * part) / (whole || 1))}%`;
}

export function count(tokens: number): HTMLElement {
  return element("span", "count", figure(tokens));
}

export function notes(texts: string[]): HTMLElement[] {
  return texts.map((note) => element("p", "quiet note", note));
}
