import { readFileSync } from 'node:fs';
import * as esbuild from 'esbuild';
import { root } from '../lib/paths.mjs';

/** Playwright reads two JSON files from its own folder, which an installed extension does not have. */
const inlinedPlaywright = {
  name: 'inlined-playwright',
  setup(build) {
    build.onLoad({ filter: /playwright-core.lib.coreBundle\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(
        /require\(\w+\.default\.join\(packageRoot, "(\w+\.json)"\)\)/g,
        'require("../$1")',
      ),
    }));
  },
};

/** What the browser's child needs besides the options of the other bundles. */
export async function browserChildOptions() {
  const reader = await esbuild.build({
    absWorkingDir: root,
    entryPoints: ['src/driver/browser/page/main.ts'],
    bundle: true,
    globalName: 'reader',
    target: 'chrome120',
    minify: true,
    write: false,
  });
  return {
    entryPoints: { 'browser-child': 'src/driver/browser/main.ts' },
    define: { READER_SOURCE: JSON.stringify(reader.outputFiles[0].text) },
    // Playwright loads these only for features that we do not use.
    external: ['chromium-bidi', 'electron', 'vite', 'bufferutil', 'utf-8-validate', 'fsevents'],
    plugins: [inlinedPlaywright],
    // Playwright sends some of its functions to pages as text, where esbuild's helper for this is missing.
    keepNames: false,
    minifyIdentifiers: false,
    sourcemap: false,
    logLevel: 'error',
  };
}
