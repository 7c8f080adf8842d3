import type { Call } from './call';
import { Refusal } from './errors';
import { type Picture, type Point, type Rect, SCREEN, type WindowInfo } from './model';
import { identityOf } from './refs';
import { frontOf, isUnread, placesIn, type Scene, showsSecret } from './scene';

/** Models scale larger images down, which would put their coordinates off. */
const MAX_SIDE = 1280;

/** Why a window must not be photographed now, if so. */
export function withheld(call: Call, scene: Scene): string | undefined {
  const places = placesIn(scene);
  if (scene.layers.some((layer) => showsSecret(layer, call.desk.secrets))) return 'the window shows a secret';
  if (scene.window.id === SCREEN && scene.windows.some(({ id }) => call.desk.showingSecrets.has(id)))
    return 'a window shows a secret';
  const hidden = places.some(({ control: { app } }) => app && !call.gate.allows({ app }, 'view'));
  return hidden ? 'the window holds a frame that is not granted' : undefined;
}

/** A screenshot and the line that goes with it. Later pixel targets are read against it. */
export async function photograph(call: Call, scene: Scene): Promise<{ picture?: Picture; line: string }> {
  const reason = scene.layers.length === 0 ? 'the window has closed' : withheld(call, scene);
  if (reason) return { line: `No screenshot: ${reason}.` };
  const layers = scene.layers.map(({ window: { id, bounds, view } }) => ({ id, bounds, view }));
  try {
    for (const { window } of scene.layers) await call.require(window, 'view');
    const picture = await call.guard(() =>
      call.desk.desktop.capture(
        layers.map(({ id }) => id),
        MAX_SIDE,
      ),
    );
    const { width, height, area } = picture;
    call.desk.frames.set(scene.window.id, { width, height, area, layers, popup: popupIn(scene) });
    return { picture, line: `Screenshot: ${width}x${height} px.` };
  } catch (error) {
    if (error instanceof Refusal) return { line: `No screenshot: ${error.message}.` };
    throw error;
  }
}

function popupIn(scene: Scene): string | undefined {
  const front = frontOf(scene);
  return front?.parent && identityOf(front);
}

/** Where a pixel of the window's last screenshot is on screen now. */
export function pointOf(call: Call, scene: Scene, pixel: Point): Point {
  const frame = call.desk.frames.get(scene.window.id);
  const again = 'observe with screenshot=true first';
  if (!frame) throw new Refusal(`x and y are pixels of a screenshot, and this window has none; ${again}`);
  if (pixel.x < 0 || pixel.y < 0 || pixel.x >= frame.width || pixel.y >= frame.height) {
    throw new Refusal(`(${pixel.x}, ${pixel.y}) is outside the ${frame.width}x${frame.height} screenshot`);
  }
  const then = frame.layers.at(-1)!;
  const now = scene.layers.at(-1)?.window;
  if (then.id !== now?.id) throw new Refusal(`a dialog has opened or closed since the screenshot; ${again}`);
  if (frame.popup !== popupIn(scene))
    throw new Refusal(`a menu has opened or closed since the screenshot; ${again}`);
  if (then.bounds?.width !== now.bounds?.width || then.bounds?.height !== now.bounds?.height) {
    throw new Refusal(`the window was resized after the screenshot; ${again}`);
  }
  if (then.view !== now.view)
    throw new Refusal(`the page has scrolled or changed since the screenshot; ${again}`);
  const moved = (axis: 'x' | 'y') => (now.bounds?.[axis] ?? 0) - (then.bounds?.[axis] ?? 0);
  return {
    x: Math.floor(frame.area.x + ((pixel.x + 0.5) * frame.area.width) / frame.width) + moved('x'),
    y: Math.floor(frame.area.y + ((pixel.y + 0.5) * frame.area.height) / frame.height) + moved('y'),
  };
}

export const centreOf = ({ x, y, width, height }: Rect): Point => ({
  x: Math.floor(x + width / 2),
  y: Math.floor(y + height / 2),
});

export const covers = ({ bounds, minimized }: WindowInfo, { x, y }: Point): boolean =>
  !!bounds &&
  !minimized &&
  x >= bounds.x &&
  y >= bounds.y &&
  x < bounds.x + bounds.width &&
  y < bounds.y + bounds.height;

/** Whether a window has nothing but pixels to go by. */
export function isPixelsOnly(scene: Scene): boolean {
  const top = scene.layers.at(-1);
  // A page that cannot be read cannot be photographed either.
  if (top?.window.isPage && isUnread(top)) return false;
  const places = top?.places.slice(1) ?? [];
  return (
    places.length === 0 || (places.length <= 8 && places.some(({ control }) => control.role === 'canvas'))
  );
}
