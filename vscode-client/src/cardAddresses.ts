import { basename } from "node:path/posix";
import type { Uri } from "vscode";
import { CARD_SCHEME } from "./protocol";

/** A card's document has its file's name, then `.prose` or, in a PNG or CHARX, `.json`. */
const VIEW = /\.prose$|(?<=\.(?:png|charx))\.json$/i;

export function isCard({ scheme, path }: Uri): boolean {
  return scheme === CARD_SCHEME && VIEW.test(path);
}

export function isProse({ path }: Uri): boolean {
  return path.endsWith(".prose");
}

export function isContainer({ path }: Uri): boolean {
  return /\.(png|charx)$/i.test(path);
}

export function onDisk(uri: Uri): Uri {
  return uri.with({ scheme: "file", path: isCard(uri) ? uri.path.replace(VIEW, "") : uri.path });
}

export function fileName(uri: Uri): string {
  return basename(onDisk(uri).path);
}

export function asProse(uri: Uri): Uri {
  return uri.with({ scheme: CARD_SCHEME, path: `${onDisk(uri).path}.prose` });
}

export function asJson(uri: Uri): Uri {
  const file = onDisk(uri);
  return isContainer(file) ? uri.with({ scheme: CARD_SCHEME, path: `${file.path}.json` }) : file;
}
