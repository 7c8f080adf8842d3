import type { Call } from './call';
import type { Step, Target } from './language';
import { candidates, follow, narrow } from './locate';
import { SCREEN, type WindowInfo } from './model';
import { placesIn, type Scene } from './scene';
import { ancestors, type Place } from './tree';

/** A step as it can run in another process: each ref becomes the shortest name that meant only it. */
export function replayOf(call: Call, step: Step, window: WindowInfo | undefined, scenes: Scene[]) {
  let unstable: string | undefined;
  const find = (ref: string) =>
    call.desk.refs.get(ref) && call.desk.desktop.isCurrent(call.desk.refs.get(ref)!.window.id)
      ? scenes.flatMap((scene) => follow(call, scene, ref).map((place) => ({ scene, place })))[0]
      : undefined;

  const rename = <T extends Target>(target: T): T => {
    if (target.x !== undefined) unstable = 'it aims at pixels, which move when the layout does';
    const { ref, within, ...rest } = target;
    const known = call.desk.refs.get(ref ?? within ?? '');
    if (!known) return target;
    if (ref === undefined) {
      if (known.control && !known.control.name) unstable = 'the control that within names has no name';
      return { ...rest, within: known.control?.name || undefined } as T;
    }
    const found = find(ref);
    const named = found?.place.parent
      ? shortestName(call, found.scene, found.place)
      : { role: known.control?.role, name: known.control?.name || undefined };
    if (named.nth !== undefined) unstable = 'its control has no name of its own, so it goes by position';
    return { ...rest, role: undefined, name: undefined, nth: undefined, ...named } as T;
  };

  const replay = { ...rename(step), to: step.to && rename(step.to), expect: step.expect?.map(rename) };
  const transient =
    step.window !== undefined && (call.desk.refs.get(step.window) || /^pid:/i.test(step.window));
  if (transient && window) replay.window = windowName(window, scenes[0]?.windows ?? []);
  return { replay, unstable };
}

/** An app's name outlasts a title, which changes with the document. */
export function windowName(window: WindowInfo, windows: WindowInfo[]): string {
  if (window.id === SCREEN) return 'screen:';
  const siblings = windows.filter(
    (other) => other.app.id === window.app.id && other.id !== window.id && !other.owner,
  );
  return siblings.length === 0 ? window.app.name : window.title;
}

function shortestName(call: Call, scene: Scene, place: Place): Target {
  const { role } = place.control;
  const name = place.control.name || undefined;
  const scope = placesIn(scene).filter(({ window }) => window.id === place.window.id);
  const matches = (target: Target) => candidates(call, scene, scope, target);
  const containers = ancestors(place).flatMap(({ control, parent }) =>
    parent && control.name ? control.name : [],
  );
  const tries: Target[] = [
    ...(name ? [{ name }] : []),
    { role, name },
    ...containers.flatMap((within) => [...(name ? [{ name, within }] : []), { role, name, within }]),
  ];
  const unique = tries.find((target) => {
    const found = narrow(matches(target), target, () => false);
    return found.length === 1 && found[0]!.control === place.control;
  });
  return (
    unique ?? {
      role,
      name,
      nth: matches({ role, name }).findIndex(({ control }) => control === place.control) + 1 || undefined,
    }
  );
}
