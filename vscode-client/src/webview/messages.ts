import type { Location } from "vscode-languageclient";
import type { Breakdown } from "../protocol";

/** From the extension to the view. */
export interface Page {
  title: string;
  prompts: Breakdown[];
  /** Shown when there are no prompts. */
  message: string;
}

/** From the view: it has loaded, or a row was chosen. */
export type PageEvent = "ready" | Location;
