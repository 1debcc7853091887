import type { Diagnostic, Location } from "vscode-languageclient";
import type { Breakdown } from "../protocol";

/** From the extension to the view. */
export interface Page {
  title: string;
  prompts: Breakdown[];
  /** Shown when there are no prompts. */
  message: string;
  /** Set for a card whose prose view, at `uri`, is not the editor in front. */
  card?: { uri: string; problems: Diagnostic[] };
  /** Set when the page is the tab of that card's file. */
  tab?: { picture: string | undefined };
}

/** From the view: it has loaded, or a row or one of a card's views was chosen. */
export type PageEvent = "ready" | Location | { uri: string; view: "prose" | "json" };
