import { NotYet, Refusal } from '../errors';
import { parseChord } from '../keys';
import { namesControl } from '../language';
import { describe, label } from '../lines';
import { candidates, listCandidates, narrow, type Suits } from '../locate';
import { sameName } from '../names';
import { blindSpot, frontOf, placesIn, type Scene } from '../scene';
import { ancestors, isInside, ITEM_ROLES, type Place, subtree } from '../tree';
import { pointerClick, press } from './pointer';
import { type Effect, type Handler, SENT, type StepRun } from './run';

const CHECK_ROLES = ['checkbox', 'radio', 'switch', 'menuitemcheckbox', 'menuitemradio'];
const OPTION_ROLES = [...ITEM_ROLES, 'tab', 'radio', 'cell', 'menuitem', 'menuitemradio'];
const isCheckable: Suits = ({ role, checked }) => checked !== undefined || CHECK_ROLES.includes(role);
const isOption: Suits = ({ role }) => OPTION_ROLES.includes(role);
const holdsOptions: Suits = ({ role }) =>
  ['combobox', 'listbox', 'list', 'tablist', 'tree', 'table', 'grid', 'treegrid', 'radiogroup'].includes(
    role,
  );
const ALREADY: Effect = { status: 'verified', detail: 'it already was' };

export const check: Handler = (run) =>
  run.onTarget(isCheckable, async (place) => {
    const { checked: wanted = true } = run.step;
    const { control } = place;
    const name = label(run.call, control);
    if (control.checked === undefined)
      throw new Refusal(`${name} does not say whether it is checked; use click`);
    if (control.checked === wanted) return ALREADY;
    if (!wanted && control.role.endsWith('radio'))
      throw new Refusal(`${name} cannot be unchecked; check another in its group`);
    await press(run, place);
    return run.readBack(
      place,
      (now) => now.checked === wanted,
      (now) => `it is ${describe(run.call, now)}`,
    );
  });

/** The one control of this name among some places, or NotYet with what there is instead. */
export function pick(
  run: StepRun,
  scene: Scene,
  scope: Place[],
  name: string,
  suits: Suits,
  noun: string,
): Place {
  const { call } = run;
  // An option's caption is often a text inside it.
  const owners = candidates(call, scene, scope, { name }, true).flatMap(
    (place) => [place, ...ancestors(place).slice(0, 2)].find(({ control }) => suits(control)) ?? [],
  );
  const found = narrow([...new Map(owners.map((place) => [place.control, place])).values()], { name }, suits);
  if (found.length > 1)
    throw new Refusal(
      `${found.length} match ${noun} ${call.quote(name)}; click one by ref:${listCandidates(call, found)}`,
    );
  if (found[0]?.control.disabled) throw new NotYet(`${noun} ${call.quote(name)} is disabled`);
  if (found[0]) return found[0];
  const problem = scene.layers.find((layer) => layer.problem)?.problem;
  if (problem) throw new NotYet(`${noun} ${call.quote(name)} was not found: ${problem}`);
  const names = [
    ...new Set(
      scope.filter(({ control }) => suits(control) && control.name).map(({ control }) => control.name),
    ),
  ];
  const offered = names
    .slice(0, 30)
    .map((other) => call.quote(other, 50))
    .join(', ');
  throw new NotYet(
    `there is no ${noun} ${call.quote(name)}${offered && `; there is ${offered}`}${names.length > 30 ? ', …' : ''}`,
  );
}

/** A control's subtree, with what it keeps closed or off screen. */
export async function unfold(run: StepRun, place: Place): Promise<{ scene: Scene; inside: Place[] }> {
  const scene = await run.scene({ expand: place.control.id });
  const same = placesIn(scene).find(
    ({ control, window }) => control.id === place.control.id && window.id === place.window.id,
  );
  if (same?.control.role !== place.control.role)
    throw new NotYet(`${label(run.call, place.control)} is gone`);
  return { scene, inside: subtree(same).slice(1) };
}

/** Closes what a step opened and then could not use. */
export async function dismissPopups(run: StepRun): Promise<void> {
  for (let depth = 0; depth < 4; depth++) {
    const front = frontOf(await run.scene());
    if (
      !front?.parent ||
      front.control.role.endsWith('dialog') ||
      !run.call.gate.allows(front.window, front.window.isolated ? 'control' : 'foreground')
    )
      return;
    await run.send(front.window, { kind: 'chord', chord: parseChord('escape') });
  }
}

async function selectInCombo(run: StepRun, combo: Place, option: string): Promise<Effect> {
  if (combo.control.value === option) return ALREADY;
  const { scene, inside } = await unfold(run, combo);
  const listed = inside.some(({ control }) => isOption(control))
    ? pick(run, scene, inside, option, isOption, 'option')
    : undefined;
  if (listed?.control.can.includes('select')) {
    await run.operate(listed, { kind: 'select' });
  } else {
    await run.call.require(combo.window, combo.window.isolated ? 'control' : 'foreground');
    if (!inside.some(({ control }) => control.overlay)) await press(run, combo);
    try {
      await run.wait(async () => {
        let open = await run.scene();
        const isCut = ({ control }: Place) => !!control.omitted;
        if (subtree(frontOf(open) ?? combo).some(isCut))
          open = await run.scene({ find: [option], whole: true });
        const front = frontOf(open);
        // A page's list leaves the rest of the page usable, so it is no overlay.
        const list =
          placesIn(open).find(
            ({ control, window }) =>
              window.isPage && control.id === combo.control.id && control.children.length > 0,
          ) ?? front;
        if (!list?.parent) throw new NotYet(`${label(run.call, combo.control)} did not open`);
        await pointerClick(run, pick(run, open, subtree(list), option, isOption, 'option'));
      });
    } catch (error) {
      if (error instanceof Refusal) await dismissPopups(run);
      throw error;
    }
  }
  return run.readBack(
    combo,
    ({ value }) => (value === undefined ? undefined : sameName(value, option)),
    (now) => `it is ${describe(run.call, now)}`,
  );
}

async function selectItem(run: StepRun, item: Place): Promise<Effect> {
  const isChosen = ({ selected, checked, role }: Place['control']) =>
    role.endsWith('radio') ? checked === true : selected;
  const others = item.parent!.control.children.filter((other) => other !== item.control && other.selected);
  if (isChosen(item.control) && others.length === 0) return ALREADY;
  if (!item.control.can.includes('select')) await press(run, item);
  else {
    if (item.control.offscreen && item.control.can.includes('reveal'))
      await run.operate(item, { kind: 'reveal' });
    await run.operate(item, { kind: 'select' });
  }
  return isChosen(item.control) === undefined
    ? SENT
    : run.readBack(item, isChosen, (now) => `it is ${describe(run.call, now)}`);
}

async function findOption(
  run: StepRun,
  option: string,
  container?: Place,
): Promise<{ item: Place; combo?: Place }> {
  let scene = run.latest ?? (await run.scene());
  const scopeIn = (from: Scene) => {
    const root = container
      ? placesIn(from).find(({ control }) => control.id === container.control.id)
      : frontOf(from);
    if (!root)
      throw container
        ? new NotYet(blindSpot(from) ?? 'the list has gone')
        : new Refusal('the window has closed');
    const inMenuBar = (place: Place) => ancestors(place).some(({ control }) => control.role === 'menubar');
    return subtree(root).filter((place) => !place.control.concealed || !inMenuBar(place));
  };
  const onScreen = candidates(run.call, scene, scopeIn(scene), { name: option }).length > 0;
  if (!onScreen || scopeIn(scene).some(({ control }) => control.omitted))
    scene = await run.scene({ find: [option], whole: true });
  run.latest = undefined;
  const found = pick(run, scene, scopeIn(scene), option, isOption, 'option');
  const item = found.control.role === 'cell' && found.parent?.control.role === 'row' ? found.parent : found;
  return {
    item,
    combo: ancestors(item).find(
      ({ control }) => control.role === 'combobox' && !(container && isInside(container, item)),
    ),
  };
}

export const select: Handler = (run) => {
  const option = run.step.option!;
  const choose = async (container?: Place) => {
    if (container?.control.role === 'combobox') return selectInCombo(run, container, option);
    const { item, combo } = await findOption(run, option, container);
    run.subject ??= combo ?? item;
    return combo ? selectInCombo(run, combo, option) : selectItem(run, item);
  };
  return namesControl(run.step) ? run.onTarget(holdsOptions, choose) : run.attempt(choose);
};
