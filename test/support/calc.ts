import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const SETTINGS = `<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc"><prop oor:name="ShowTipOfTheDay"><value>false</value></prop></item>
</oor:items>`;

/** The command for LibreOffice Calc with a profile in this folder, without the tip that takes the focus at a time of its choosing. */
export function calc(folder): [string, string[]] {
  const profile = join(folder, '.office');
  mkdirSync(join(profile, 'user'), { recursive: true });
  // A killed LibreOffice leaves its lock behind.
  rmSync(join(profile, '.lock'), { force: true });
  writeFileSync(join(profile, 'user', 'registrymodifications.xcu'), SETTINGS);
  return ['localc', ['--norestore', '--nologo', `-env:UserInstallation=file://${profile}`]];
}
