import { Refusal } from '../../engine/errors';
import type { Picture, Rect } from '../../engine/model';
import type { Listed } from './platform';
import type { Tools } from './tools';
import { addressOf } from './window-list';

interface Shot {
  png?: Buffer;
  screenshot_width: number;
  screenshot_height: number;
  screenshot_frame_valid?: boolean;
}

/** The driver rescales a session's later clicks to its last picture of the screen, so those have one apart. */
const SESSION = { session: 'camera' };

export async function screenBounds(tools: Tools): Promise<Rect> {
  const { width, height } = await tools.ask<Rect>('get_screen_size');
  return { x: 0, y: 0, width, height };
}

export async function photographScreen(tools: Tools, maxSide: number): Promise<Picture> {
  // A session that has been idle has to be started again.
  await tools.ask('start_session', SESSION);
  const shot = await tools.ask<Shot & { screen_width: number; screen_height: number }>('get_desktop_state', {
    ...SESSION,
    max_image_dimension: maxSide,
  });
  return pictureOf(shot, { x: 0, y: 0, width: shot.screen_width, height: shot.screen_height });
}

export async function photographWindow(tools: Tools, window: Listed, maxSide: number): Promise<Picture> {
  const shot = await tools.ask<Shot & { window_bounds?: Rect }>('get_window_state', {
    ...addressOf(window),
    include_accessibility_tree: false,
    max_image_dimension: maxSide,
  });
  return pictureOf(shot, shot.window_bounds ?? window.bounds);
}

function pictureOf(
  { png, screenshot_width: width, screenshot_height: height, screenshot_frame_valid }: Shot,
  area: Rect,
): Picture {
  if (!png) throw new Refusal('the driver could not take one; "computer-use doctor" may say why');
  const skew = Math.abs((height * area.width) / width - area.height);
  if (screenshot_frame_valid === false || skew > 8 + area.width / width)
    throw new Refusal(
      "the driver's picture does not have the window's shape, so its pixels could not be aimed at",
    );
  return { png, width, height, area };
}
