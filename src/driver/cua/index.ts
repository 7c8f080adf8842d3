import type { Backend, Parent } from '../protocol';
import { cuaBackend } from './backend';
import { openCua, openKoffi } from './binding';
import type { Platform } from './platform';

async function openPlatform(dist: string): Promise<Platform> {
  const { dialect } = await import('./linux/dialect');
  await openKoffi(dist);
  return { dialect, host: await (await import('./linux/host')).openHost() };
}

/** The backend of a driver child whose script is in `dist`. */
export async function openBackend(parent: Parent, dist: string): Promise<Backend> {
  // First, because Windows fixes a process's DPI awareness once the driver has asked it anything.
  const platform = await openPlatform(dist);
  return cuaBackend(await openCua(dist), platform, parent, !process.env.COMPUTER_USE_PRIVATE_DESKTOP);
}
