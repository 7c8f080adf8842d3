import type { Rect } from '../../engine/model';
import { descendants, isPlaced, lineOf, type Node } from './node';
import { FIELDS, PRESSABLE } from './vocabulary';

/** How far from its field a label may be, in pixels, and how many containers up. */
const REACH = { beside: 400, above: 24, levels: 3 };

/** Its own name. GTK 4 gives an unnamed widget the name of its class, and can say a label twice. */
export function cleanName(node: Node): string {
  const { kind } = node;
  const name = node.name.trim();
  if (node.app.toolkit !== 'gtk4' || kind === 'text')
    return kind === 'text' && name === 'GtkLabel' ? '' : name;
  const isClass = PRESSABLE.includes(kind)
    ? /^(Gtk|Adw)[A-Z]\w*$/.test(name)
    : /^(?:[A-Z][a-z\d]*){2,}$/.test(name) && /[a-z]/.test(name);
  if (isClass || (name === 'Tab' && !PRESSABLE.includes(kind)) || (name === 'Tab' && kind === 'tab'))
    return '';
  const half = /^(.+) \1$/s.exec(name.replace('_', ''))?.[1];
  return half !== undefined && !textsIn(node).includes(name) ? half : name;
}

export const textsIn = (node: Node): string[] =>
  descendants(node).flatMap((inner) => (inner.kind === 'text' && (cleanName(inner) || inner.text)) || []);

/** The label to the left of a field or, failing that, just above it, with no other field between. */
export function labelBeside(field: Node): string | undefined {
  const at = field.rect;
  if (!isPlaced(at)) return undefined;
  for (const container of lineOf(field).slice(0, REACH.levels)) {
    const others = descendants(container).filter(
      (other) =>
        (other.kind === 'text'
          ? cleanName(other)
          : FIELDS.includes(other.kind) || PRESSABLE.includes(other.kind)) &&
        other !== field &&
        isPlaced(other.rect) &&
        !lineOf(other).includes(field) &&
        !lineOf(field).includes(other),
    );
    for (const gapTo of [gapBeside, gapAbove]) {
      const [nearest] = others
        .map((other) => ({ other, gap: gapTo(other.rect!, at) }))
        .filter(({ gap }) => gap < Infinity)
        .sort((a, b) => a.gap - b.gap);
      // A label above that has a field of its own beside it is that field's.
      const isTaken =
        gapTo === gapAbove &&
        nearest &&
        others.some(
          ({ kind, rect }) => FIELDS.includes(kind) && gapBeside(nearest.other.rect!, rect!) < Infinity,
        );
      if (
        !isTaken &&
        nearest?.other.kind === 'text' &&
        !lineOf(nearest.other).some(({ kind }) => PRESSABLE.includes(kind) && kind !== 'tab')
      )
        return cleanName(nearest.other);
    }
  }
  return undefined;
}

function gapBeside(label: Rect, field: Rect): number {
  const middle = label.y + label.height / 2;
  const gap = field.x - label.x - label.width;
  return middle >= field.y && middle <= field.y + field.height && gap >= -2 && gap <= REACH.beside
    ? gap
    : Infinity;
}

function gapAbove(label: Rect, field: Rect): number {
  const gap = field.y - label.y - label.height;
  return Math.abs(label.x - field.x) <= 12 && gap >= -2 && gap <= REACH.above ? gap : Infinity;
}

/** Top to bottom, then left to right. Toolkits list children in the order in which they were made. */
export function inReadingOrder(nodes: Node[]): Node[] {
  if (nodes.length < 2 || !nodes.every(({ rect }) => isPlaced(rect))) return nodes;
  const bands: { bottom: number; nodes: Node[] }[] = [];
  for (const node of nodes.toSorted((a, b) => a.rect!.y - b.rect!.y)) {
    const { y, height } = node.rect!;
    if (!bands.at(-1) || y + Math.min(4, height / 2) >= bands.at(-1)!.bottom)
      bands.push({ bottom: 0, nodes: [] });
    const band = bands.at(-1)!;
    band.bottom = band.nodes.length === 0 ? y + height : Math.min(band.bottom, y + height);
    band.nodes.push(node);
  }
  return bands.flatMap((band) => band.nodes.sort((a, b) => a.rect!.x - b.rect!.x));
}
