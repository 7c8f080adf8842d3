import { readdirSync, readFileSync } from 'node:fs';
import { PYTHON } from './desktop';

function procFile(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

/** The live processes that were started with this home, and so by one test. */
export const processesOf = (home) =>
  readdirSync('/proc')
    .filter((pid) => /^\d+$/.test(pid) && procFile(pid, 'environ').split('\0').includes(`HOME=${home}`))
    .map((pid) => ({ pid: Number(pid), command: procFile(pid, 'cmdline').replaceAll('\0', ' ') }));

export const residentMb = (pid) => Number(/VmRSS:\s*(\d+)/.exec(procFile(pid, 'status'))[1]) / 1024;
export const cpuMs = (pid) => Number(procFile(pid, 'schedstat').split(' ')[0]) / 1e6;

const HELD = `import gi; gi.require_versions({'Gdk': '3.0', 'Gtk': '3.0'})
from gi.repository import Gdk, Gtk
print(int(Gdk.get_default_root_window().get_pointer().mask))`;

/** The modifiers and buttons that are down, as the X server has them. */
export const heldMask = async (desktop) => Number.parseInt(await desktop.run(PYTHON, '-c', HELD));

/** Where the user's pointer and focus are. */
export const userState = async (desktop) => [
  (await desktop.run('xdotool', 'getmouselocation')).split(' screen')[0],
  await desktop.run('xdotool', 'getactivewindow'),
];
