import { openInBrowser } from '../editor/browser.mjs';
import { Workbench } from '../editor/workbench.mjs';
import { ScriptError } from '../lib/errors.mjs';
import { waitFor } from '../lib/wait.mjs';

/** Plays the demo as a user would, printing each call and result. */
export async function playDemo(url, password, profile) {
  const { page, close } = await openInBrowser(url, password);
  const workbench = new Workbench(page);
  try {
    await workbench.ready();
    await workbench.runCommand('View: Show Computer Use');
    await workbench.runCommand('Computer Use: Enable');
    await workbench.waitForTree('Permissions', /\] On /);
    await workbench.runCommand('Computer Use: Run Demo');
    const status = await followDemo(workbench, profile);
    if (status !== 'verified') throw new ScriptError(`The demo ended ${status}. Its last result says why.`);
    await showLastStep(workbench).catch((error) =>
      console.warn(`The screenshot may lack the last step. ${error.message}`),
    );
  } finally {
    await workbench
      .screenshot('demo')
      .then((path) => console.log(`\nScreenshot: ${path}`))
      .finally(close);
  }
}

async function showLastStep(workbench) {
  await workbench.runCommand('View: Toggle Secondary Side Bar Visibility');
  await workbench.runCommand('Notifications: Clear All Notifications');
  await workbench
    .view('Sessions')
    .getByRole('treeitem', { name: /^press/ })
    .click();
  const showsPictures = (frame) =>
    frame
      .locator('body:has(figure) image')
      .evaluateAll((images) => Promise.all(images.map((image) => image.decode())))
      // A frame may go while it is asked.
      .then(
        (drawn) => drawn.length > 0,
        () => false,
      );
  await waitFor('the step viewer', async () =>
    (await Promise.all(workbench.page.frames().map(showsPictures))).includes(true),
  );
}

function followDemo(workbench, profile) {
  let printed = 0;
  const advance = async () => {
    const messages = demoMessages(profile.readLog('Computer Use'));
    for (const message of messages.slice(printed)) console.log(message);
    printed = messages.length;
    if (await workbench.dialog.isVisible()) {
      const { text } = await workbench.answerDialog('Allow for This Session');
      console.log(`Allowed for this session: ${text.split('\n')[0]}`);
    }
    return messages.at(-1)?.match(/^finished (\w+)/)?.[1];
  };
  return waitFor('the demo to finish', advance, 120_000);
}

/** A log entry starts with its date, and may go on over several lines. */
function demoMessages(log) {
  return log
    .split(/^(?=\d{4}-\d\d-\d\d )/m)
    .flatMap((entry) => entry.match(/^.*?demo: ([^]*)\n$/)?.[1] ?? []);
}
