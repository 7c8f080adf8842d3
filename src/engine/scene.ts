import type { Tree, WindowInfo } from './model';
import { type Place, subtree } from './tree';

export interface Layer {
  window: WindowInfo;
  /** Every control, in outline order, the root first. */
  places: Place[];
  problem?: string;
}

/** A window as it is at one moment, with the modal dialogs above it. */
export interface Scene {
  window: WindowInfo;
  /** From bottom to top. Empty once the window has closed. */
  layers: Layer[];
  /** Every window on the desktop. */
  windows: WindowInfo[];
}

export function layerOf(window: WindowInfo, { root, stableIds, problem }: Tree): Layer {
  return { window, places: subtree({ control: root, window, stableIds }), problem };
}

/** The window, then each modal dialog that blocks the one before. */
export function stackOf(window: WindowInfo, windows: WindowInfo[]): WindowInfo[] {
  const stack = [windows.find(({ id }) => id === window.id) ?? window];
  const blocks = (dialog: WindowInfo, below: WindowInfo) =>
    dialog.owner
      ? dialog.owner === below.id
      : dialog.pid === below.pid &&
        below.owner !== dialog.id &&
        (!below.modal || windows.indexOf(dialog) > windows.indexOf(below));
  for (;;) {
    const next = windows.findLast(
      (other) => other.modal && !stack.includes(other) && blocks(other, stack.at(-1)!),
    );
    if (!next) return stack;
    stack.push(next);
  }
}

/** Where input would go now: the top layer's open popup, or else all of that layer. */
export function frontOf(scene: Scene): Place | undefined {
  const places = scene.layers.at(-1)?.places;
  return places?.findLast((place) => place.control.overlay) ?? places?.[0];
}

export const placesIn = (scene: Scene): Place[] => scene.layers.flatMap((layer) => layer.places);

export const isUnread = ({ problem, places }: Layer): boolean => !!problem && places.length === 1;

/** Why something that was not seen might be there all the same. */
export function blindSpot(scene: Scene, places = placesIn(scene)): string | undefined {
  const problem = scene.layers.find((layer) => layer.problem)?.problem;
  if (problem) return problem;
  const cut = places.some(({ control }) => control.omitted && !control.searched);
  return cut ? 'the window is too large to read in full' : undefined;
}
