import { ScriptError } from '../lib/errors.mjs';
import { findProgram, run, succeeds } from '../lib/run.mjs';

/** Installs those of these Debian packages that are missing, or says how to. */
export function ensureDebianPackages(packages) {
  if (process.platform !== 'linux') return;
  if (!findProgram('apt-get')) {
    // With no dpkg to ask, they may well be there under other names, so this does not stop the run.
    console.warn(`There is no apt here. Install your system's equivalent of:\n  ${installCommand(packages)}`);
    return;
  }
  const listing = run('dpkg-query', ['--show', '--showformat=${Package} ${db:Status-Status}\n']).split('\n');
  const missing = packages.filter((name) => !listing.includes(`${name} installed`));
  if (missing.length === 0) return;

  const isRoot = process.getuid() === 0;
  if (!isRoot && !succeeds('sudo', ['-n', 'true'])) {
    throw new ScriptError(
      `Some packages are missing. Run this, then try again:\n  ${installCommand(missing)}`,
    );
  }
  console.log(`Installing ${missing.join(' ')}`);
  const [program, ...prefix] = [...(isRoot ? [] : ['sudo', '-n']), 'env', 'DEBIAN_FRONTEND=noninteractive'];
  const apt = (...args) => run(program, [...prefix, 'apt-get', '-o', 'DPkg::Lock::Timeout=600', ...args]);
  apt('update');
  apt('install', '-y', '--no-install-recommends', ...missing);
}

const installCommand = (packages) =>
  `sudo apt-get update && sudo apt-get install -y --no-install-recommends ${packages.join(' ')}`;
