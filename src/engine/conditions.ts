import type { Call, Focus } from './call';
import { type Condition, namesControl } from './language';
import { describe } from './lines';
import { candidates, describeTarget, entryOf, follow, hints, listCandidates, narrow } from './locate';
import type { Control, WindowInfo } from './model';
import { mentions, squeeze } from './names';
import { fingerprintOf } from './refs';
import { blindSpot, frontOf, placesIn, type Scene } from './scene';
import { ancestors, ITEM_ROLES, type Place, stringsOf, subtree } from './tree';

/** `holds` is undefined where it cannot be decided. `seen` says what was there. */
export interface Verdict {
  holds: boolean | undefined;
  seen: () => string;
}

const verdict = (holds: boolean | undefined, seen: string | (() => string) = ''): Verdict => ({
  holds,
  seen: typeof seen === 'string' ? () => seen : seen,
});

/** False if any is, else undecided if any is. */
function all(verdicts: Verdict[]): Verdict {
  const worst =
    verdicts.find(({ holds }) => holds === false) ?? verdicts.find(({ holds }) => holds === undefined);
  return (
    worst ??
    verdict(true, () =>
      verdicts
        .map(({ seen }) => seen())
        .filter(Boolean)
        .join(', '),
    )
  );
}

export function describeCondition(call: Call, condition: Condition): string {
  const fields = (
    ['text', 'value', 'title', 'checked', 'selected', 'enabled', 'focused', 'exists'] as const
  ).flatMap((field) => {
    const wanted = condition[field];
    return wanted === undefined
      ? []
      : `${field}=${typeof wanted === 'string' ? call.quote(wanted, 60) : wanted}`;
  });
  return [describeTarget(call, condition), ...fields].filter(Boolean).join(' ');
}

export function judgeAll(call: Call, scene: Scene, conditions: Condition[]): Verdict {
  return all(
    conditions.map((condition) => {
      const { holds, seen } = judge(call, scene, condition);
      return verdict(holds, () =>
        holds
          ? describeCondition(call, condition)
          : `expected ${describeCondition(call, condition)}, but ${seen()}`,
      );
    }),
  );
}

/** `exists: false` turns round all else that a condition says. */
function judge(call: Call, scene: Scene, condition: Condition): Verdict {
  const present =
    scene.layers.length === 0
      ? verdict(false, 'the window has closed')
      : judgePresent(call, scene, condition);
  return condition.exists === false && present.holds !== undefined
    ? { ...present, holds: !present.holds }
    : present;
}

function judgePresent(call: Call, scene: Scene, condition: Condition): Verdict {
  const { title, text, focused } = condition;
  const windows = scene.layers.map(({ window }) => window);
  const verdicts: Verdict[] = [];
  if (title !== undefined) {
    const titles = () => `the title is ${windows.map((window) => call.quote(window.title)).join(', under ')}`;
    verdicts.push(
      verdict(
        windows.some((window) => mentions(window.title, title)),
        titles,
      ),
    );
  }
  if (namesControl(condition)) return all([...verdicts, judgeControl(call, scene, condition)]);
  if (text !== undefined)
    verdicts.push(
      shows(
        call,
        scene,
        placesIn(scene).filter(({ parent }) => parent),
        text,
      ),
    );
  if (focused !== undefined) {
    const has = windows.some((window) => window.focused);
    verdicts.push(verdict(has === focused, `the window ${has ? 'has' : 'does not have'} the focus`));
  }
  return verdicts.length > 0 ? all(verdicts) : verdict(true, 'the window is still open');
}

function shows(call: Call, scene: Scene, places: Place[], text: string): Verdict {
  const visible = places.filter(({ control }) => !control.concealed);
  const wanted = squeeze(text);
  const match = visible.find(({ control }) =>
    stringsOf(control).some((shown) => squeeze(shown).includes(wanted)),
  );
  if (match) return verdict(true, () => `there is ${describe(call, match, text)}`);
  const unread =
    blindSpot(scene, places) ??
    (visible.some(({ control }) => control.valueCut) ? 'a text is too long to read in full' : undefined);
  if (unread) return verdict(undefined, unread);
  return verdict(false, () => {
    const near = visible.filter(({ control }) => stringsOf(control).some((shown) => mentions(shown, text)));
    const texts = visible.filter(
      ({ control }) => control.value || (control.role === 'text' && !control.quiet),
    );
    const instead = near.length > 0 ? near : texts.length > 0 ? texts : visible;
    return `what is shown is${
      instead
        .slice(0, 8)
        .map((place) => `\n- ${describe(call, place)}`)
        .join('') || ' nothing'
    }`;
  });
}

function judgeControl(call: Call, scene: Scene, condition: Condition): Verdict {
  const home = condition.ref === undefined ? undefined : entryOf(call, condition.ref).window.id;
  if (scene.windows.some(({ id }) => id === home) && !scene.layers.some(({ window }) => window.id === home))
    return verdict(undefined, 'that ref is in another window, which is still open; check it there');
  const found = subjectsOf(call, scene, condition);
  if (found.length === 0) {
    const unread = blindSpot(scene);
    if (unread) return verdict(undefined, unread);
    return verdict(
      false,
      () => `there is no such control${hints(call, frontOf(scene)!, condition, () => false)}`,
    );
  }
  const verdicts = found.map((place) => judgePlace(call, scene, place, condition));
  if (verdicts.every(({ holds }) => holds === verdicts[0]!.holds) && verdicts.length === 1)
    return verdicts[0]!;
  const matching = () => `${found.length} controls match:${listCandidates(call, found)}`;
  // With a role alone, text picks one out: "a listitem that says Milk".
  const picksOut =
    condition.ref === undefined &&
    condition.name === undefined &&
    (condition.text ?? condition.value) !== undefined;
  if (picksOut && verdicts.some(({ holds }) => holds)) return verdict(true, matching);
  return verdict(
    verdicts.every(({ holds }) => holds === verdicts[0]!.holds) ? verdicts[0]!.holds : undefined,
    matching,
  );
}

function subjectsOf(call: Call, scene: Scene, condition: Condition): Place[] {
  if (condition.ref !== undefined) {
    const { control: known } = entryOf(call, condition.ref);
    // A relabelled button is still that button, but a recycled row is another row.
    const inRow = (place: Place) =>
      [place, ...ancestors(place)].some(({ control }) => ITEM_ROLES.includes(control.role));
    return follow(call, scene, condition.ref).filter(
      (place) => !inRow(place) || fingerprintOf(place) === known?.fingerprint,
    );
  }
  const suits = (control: Control) =>
    (['value', 'checked', 'selected'] as const).every(
      (field) => condition[field] === undefined || control[field] !== undefined,
    ) && control.role !== 'text';
  const inFront = candidates(call, scene, subtree(frontOf(scene)!), condition);
  return narrow(
    inFront.length > 0 ? inFront : candidates(call, scene, placesIn(scene), condition),
    condition,
    suits,
  );
}

function judgePlace(call: Call, scene: Scene, place: Place, condition: Condition): Verdict {
  const { control } = place;
  const { text, value } = condition;
  if (control.secure && (text ?? value) !== undefined) {
    call.desk.secrets.add((text ?? value)!);
    return verdict(undefined, 'a password field cannot be read');
  }
  const seen = () => `it is ${describe(call, place)}`;
  const state = (field: string, wanted?: boolean, actual?: boolean | 'mixed') => {
    if (wanted === undefined) return [];
    return verdict(
      actual === undefined ? undefined : actual === wanted,
      actual === undefined ? () => `${seen()}, which does not say whether it is ${field}` : seen,
    );
  };
  const row = place.parent?.control.role === 'row' ? place.parent.control : undefined;
  // A field's name is its caption, not something that it shows.
  const content =
    control.value === undefined
      ? subtree(place)
      : [{ ...place, control: { ...control, name: '' } }, ...subtree(place).slice(1)];
  return all(
    [
      verdict(true, seen),
      text === undefined ? [] : shownIn(shows(call, scene, content, text), seen),
      value === undefined ? [] : verdict(control.valueCut ? undefined : holdsValue(control, value), seen),
      state('checked', condition.checked, control.checked),
      state('selected', condition.selected, control.selected ?? row?.selected),
      state('enabled', condition.enabled, !control.disabled),
      state('focused', condition.focused, control.focused ?? (place.stableIds ? false : undefined)),
    ].flat(),
  );
}

const shownIn = (result: Verdict, seen: () => string): Verdict =>
  result.holds === undefined ? result : verdict(result.holds, seen);

export function holdsValue(control: Control, wanted: string): boolean {
  const actual = control.value ?? control.name;
  const lines = (text: string) => text.replace(/\r\n?/g, '\n');
  if (lines(actual) === lines(wanted)) return true;
  const numeric = ['slider', 'spinbutton', 'progressbar', 'meter', 'gridcell'].includes(control.role);
  return numeric && !!actual.trim() && !!wanted.trim() && Number(actual) === Number(wanted);
}

/** What a read must look for off screen to decide these conditions. */
export function focusOf(call: Call, conditions: Condition[]): Focus {
  const find = conditions.flatMap(({ ref, name, within, text }) =>
    [ref && call.desk.refs.get(ref)?.control?.name, name, within, ref || name ? undefined : text].filter(
      (part): part is string => !!part,
    ),
  );
  return {
    find,
    whole: conditions.every(({ ref, name, text }) => (ref ?? name) !== undefined || text === undefined),
  };
}

/** Judges on what is on screen, and searches off screen only if that cannot decide. */
export async function check(
  call: Call,
  window: WindowInfo,
  conditions: Condition[],
  deadline: number,
  known?: Scene,
) {
  let scene = known ?? (await call.scene(window, deadline));
  let result = judgeAll(call, scene, conditions);
  const focus = focusOf(call, conditions);
  const searchable = conditions.every(({ ref, role, name }) => ref ?? name ?? !role);
  if (result.holds === undefined && placesIn(scene).some(({ control }) => control.omitted)) {
    scene = await call.scene(
      window,
      deadline,
      searchable ? focus : { expand: scene.layers.at(-1)!.places[0]!.control.id },
    );
    result = judgeAll(call, scene, conditions);
  }
  return { ...result, scene };
}

export async function awaitConditions(
  call: Call,
  window: WindowInfo,
  conditions: Condition[],
  deadline: number,
  isHopeless?: () => boolean,
) {
  for (;;) {
    // Asked before the read, so that the answer is from after whatever ended the hope.
    const isLast = isHopeless?.();
    const result = await check(call, window, conditions, deadline);
    if (result.holds || isLast || result.scene.layers.length === 0 || !(await call.pause(window, deadline)))
      return result;
  }
}
