import type { Call } from './call';
import { NotYet, Refusal } from './errors';
import type { Target } from './language';
import { describe, label } from './lines';
import type { Control } from './model';
import { hasRole, nameKey, sameName } from './names';
import { fingerprintOf, identityOf, type RefEntry, Refs } from './refs';
import { blindSpot, frontOf, placesIn, type Scene } from './scene';
import { ancestors, isInside, ITEM_ROLES, type Place, subtree } from './tree';
import { describeWindow, STALE_REF } from './windows';

/** Whether a step can apply to a control. It breaks ties, and rules nothing out. */
export type Suits = (control: Control) => boolean;

export function describeTarget(call: Call, target: Target): string {
  if (target.x !== undefined) return `(${target.x}, ${target.y})`;
  const known = target.ref === undefined ? undefined : call.desk.refs.get(target.ref)?.control;
  if (known) return label(call, known);
  const { ref, role, name, within } = target;
  const plain = (text: string) => (/^\w{1,40}$/.test(text) ? text : call.quote(text));
  return [
    ref && `ref ${plain(ref)}`,
    role && plain(role),
    name && call.quote(name),
    within && `within ${call.quote(within)}`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function entryOf(call: Call, ref: string): RefEntry {
  const entry = call.desk.refs.get(ref);
  if (!entry || !call.desk.desktop.isCurrent(entry.window.id))
    throw new Refusal(`${call.quote(ref)} ${STALE_REF}`);
  return entry;
}

/** The control that a ref was given to, whatever it is called now. Several, if the backend cannot tell. */
export function follow(call: Call, scene: Scene, ref: string): Place[] {
  const { window, control } = entryOf(call, ref);
  const layer = scene.layers.find(
    (other) => other.window.id === window.id && other.window.app.id === window.app.id,
  );
  const places = layer?.places ?? [];
  return control ? places.filter((place) => identityOf(place) === control.identity) : places.slice(0, 1);
}

/** The controls under `scope` that a target's role, name and `within` fit, in outline order. */
export function candidates(
  call: Call,
  scene: Scene,
  scope: Place[],
  target: Target,
  concealed = false,
): Place[] {
  const { role, name, within } = target;
  const key = name === undefined ? undefined : nameKey(name);
  let found = scope.filter(
    ({ control, parent }) =>
      (concealed || !control.concealed) &&
      (role === undefined ? !!parent : hasRole(control.role, role)) &&
      (key === undefined ? !control.quiet : nameKey(control.name) === key),
  );
  if (within !== undefined) {
    const containers = containersOf(call, scene, within);
    found = found.filter((place) => ancestors(place).some(({ control }) => containers.has(control)));
  }
  if (key === undefined) return found;
  // A row and its cell, or a button and its caption, are one thing under one name.
  const controls = new Set(found.map(({ control }) => control));
  const isEcho = (place: Place) =>
    ['text', 'cell', 'img'].includes(place.control.role) &&
    ancestors(place).some(({ control }) => controls.has(control));
  return prefer(
    found.filter((place) => !isEcho(place)),
    ({ control }) => !control.quiet,
  );
}

function containersOf(call: Call, scene: Scene, within: string): Set<Control> {
  if (call.desk.refs.get(within) || Refs.resembles(within)) {
    const { control: known } = entryOf(call, within);
    const same = follow(call, scene, within).filter(
      (place) => !known || fingerprintOf(place) === known.fingerprint,
    );
    return new Set(same.map(({ control }) => control));
  }
  const named = placesIn(scene).filter(({ control }) => sameName(control.name, within));
  // A row is known by any of its cells.
  const rows = named.flatMap(
    (place) => [place, ...ancestors(place)].find(({ control }) => ITEM_ROLES.includes(control.role)) ?? [],
  );
  return new Set([...named, ...rows].map(({ control }) => control));
}

export function prefer(places: Place[], test: (place: Place) => boolean): Place[] {
  const passing = places.filter(test);
  return passing.length > 0 ? passing : places;
}

/** Applies `nth`, or else breaks a tie: by what the step can apply to, then by exact spelling. */
export function narrow(places: Place[], target: Target, suits: Suits): Place[] {
  if (target.nth !== undefined) return places.slice(target.nth - 1, target.nth);
  // Spelling cannot make a column header the better match for a fill than the field "Name:".
  const operable = prefer(places, ({ control }) => suits(control));
  return prefer(operable, ({ control }) => control.name === target.name);
}

export function listCandidates(call: Call, places: Place[]): string {
  const lines = places.slice(0, 8).map((place) => {
    const context = ancestors(place).find(({ control, parent }) => parent && control.name);
    const line = describe(call, place);
    const ref = `[${call.desk.refs.forControl(place)}]`;
    return `\n- ${line}${line.includes(ref) ? '' : ` ${ref}`}${context ? ` in ${label(call, context.control)}` : ''}`;
  });
  return lines.join('') + (places.length > 8 ? `\n- … ${places.length - 8} more` : '');
}

/** The one control that a step may operate now. */
export function locate(call: Call, scene: Scene, target: Target, suits: Suits): Place {
  const front = frontOf(scene);
  if (!front) throw new Refusal('the window has closed');
  const place =
    target.ref === undefined ? byName(call, scene, front, target, suits) : byRef(call, scene, target);
  if (!isReachable(place, front)) {
    const blocker = front.parent
      ? `the open ${label(call, front.control)}; choose from it, or press escape`
      : describeWindow(call, front.window);
    throw new NotYet(`${label(call, place.control)} is behind ${blocker}`);
  }
  return place;
}

/** An open submenu leaves the menus that lead to it usable, and an open list its combo box. */
function isReachable(place: Place, front: Place): boolean {
  if (isInside(place, front)) return true;
  return ancestors(front).some(
    (above) => ['menu', 'menubar', 'combobox'].includes(above.control.role) && isInside(place, above),
  );
}

function byRef(call: Call, scene: Scene, target: Target): Place {
  const { control: known, hadTwin } = entryOf(call, target.ref!);
  const wanted = describeTarget(call, target);
  if (!known) throw new Refusal(`${wanted} is a window, not a control; pass it as window`);
  if (
    (target.role && !hasRole(known.role, target.role)) ||
    (target.name && !sameName(known.name, target.name))
  ) {
    throw new Refusal(`that ref is ${wanted}, which the role or name given with it contradicts`);
  }
  const [place, twin] = follow(call, scene, target.ref!);
  const unread = blindSpot(scene);
  if (!place)
    throw unread
      ? new NotYet(`${wanted} was not found: ${unread}`)
      : new Refusal(`${wanted} is gone; observe again`);
  if (twin || hadTwin)
    throw new Refusal(
      `several controls look like ${wanted}, and this app does not tell them apart; use name with nth`,
    );
  if (fingerprintOf(place) !== known.fingerprint) {
    throw new Refusal(`${wanted} has changed since it was shown. It is now:${listCandidates(call, [place])}`);
  }
  return place;
}

function byName(call: Call, scene: Scene, front: Place, target: Target, suits: Suits): Place {
  const wanted = describeTarget(call, target);
  const inFront = candidates(call, scene, subtree(front), target);
  const all = inFront.length > 0 ? inFront : candidates(call, scene, placesIn(scene), target);
  const found = narrow(all, target, suits);
  if (found.length > 1 && inFront.length > 0) {
    throw new Refusal(
      `${found.length} controls match ${wanted}; use ref, within or nth:${listCandidates(call, found)}`,
    );
  }
  if (found[0]) return found[0];
  if (all.length > 0)
    throw new NotYet(
      `nth is ${target.nth}, but only ${all.length} match ${wanted}:${listCandidates(call, all)}`,
    );
  const unread = blindSpot(scene);
  throw new NotYet(
    unread
      ? `${wanted} was not found: ${unread}`
      : `there is no ${wanted}${hints(call, front, target, suits)}`,
  );
}

/** What the caller may have meant, so that the next call can be the right one. */
export function hints(call: Call, scope: Place, target: Target, suits: Suits): string {
  const key = nameKey(target.name ?? '');
  const places = subtree(scope)
    .slice(1)
    .filter(({ control }) => !control.quiet);
  const near = places.filter(({ control }) => {
    const other = nameKey(control.name);
    return !!key && !!other && (other.includes(key) || (other.length > 2 && key.includes(other)));
  });
  if (near.length > 0) return `. Similar:${listCandidates(call, near)}`;
  const alike = places.filter(
    ({ control }) =>
      !control.concealed && (target.role ? hasRole(control.role, target.role) : suits(control)),
  );
  return alike.length > 0 ? `. There is:${listCandidates(call, alike)}` : '';
}
