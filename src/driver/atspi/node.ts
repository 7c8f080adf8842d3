import type { Rect } from '../../engine/model';
import { type App, properties, type Ref, type Traits } from './app';
import { CLICK_ACTIONS, FIELDS, has, type Kind, kindOf, PRESSABLE, type States } from './vocabulary';

/** An accessible object as it was just read. */
export interface Node extends Traits {
  app: App;
  path: string;
  /** Set where the path does not identify it: a table's row, a spreadsheet's cell. */
  id?: string;
  parent?: Node;
  states: States;
  /** As the toolkit gives it. */
  name: string;
  description: string;
  childCount: number;
  children: Node[];
  /** In the toolkit's own coordinates. */
  rect?: Rect;
  /** How far below its stated position it really is. */
  drop?: number;
  text?: string;
  textCut?: boolean;
  formula?: string;
  /** The text of the label that the app ties to it. */
  caption?: string;
  placeholder?: string;
  /** Where it is in its table. */
  row?: number;
  column?: number;
  omitted?: number;
  searched?: boolean;
  /** Inside a closed menu or combo box. */
  concealed?: boolean;
}

export interface Summary {
  Name: string;
  Description?: string;
  ChildCount: number;
}

const MAX_TEXT = 100_000;
/** What GTK 3 gives as the position of anything out of view. */
const NOWHERE = -(2 ** 31);
const LABELLED_BY = 2;
const CHARACTER = 0;
const TEXT_KINDS: Kind[] = ['textbox', 'spinbutton', 'paragraph'];
const NUMBER_KINDS: Kind[] = ['slider', 'spinbutton', 'progressbar', 'meter'];

export const isNull = (ref: Ref | undefined): boolean => !ref || ref[1].endsWith('/null');
export const appAt = (near: App, [name]: Ref): App => (name === near.name || !name ? near : near.other(name));
export const implementing = (node: Node, name: string): boolean =>
  node.interfaces.includes(`org.a11y.atspi.${name}`);
export const lineOf = (node: Node): Node[] => (node.parent ? [node.parent, ...lineOf(node.parent)] : []);
export const descendants = (node: Node): Node[] =>
  node.children.flatMap((child) => [child, ...descendants(child)]);
export const idOf = (node: Node): string =>
  node.id ?? `${node.app.name}${node.path.slice(node.path.lastIndexOf('/'))}`;
/** GTK 4 reports only positions within the window. */
export const coordinatesOf = (app: App): number => (app.toolkit === 'gtk4' ? 1 : 0);

export async function summaryOf(app: App, path: string): Promise<Summary> {
  if (app.toolkit !== 'qt') return app.call(path, ...properties('Accessible'));
  const [Name, ChildCount] = await Promise.all([
    app.get<string>(path, 'Accessible.Name'),
    app.get<number>(path, 'Accessible.ChildCount'),
  ]);
  return { Name, ChildCount };
}

async function traitsOf(app: App, path: string): Promise<Traits> {
  const known = app.traits.get(path);
  // A field can start or stop hiding its text.
  if (known && known.kind !== 'textbox' && known.kind !== 'password') return known;
  const [role, interfaces] = await Promise.all([
    app.call<number>(path, 'Accessible.GetRole'),
    known?.interfaces ?? app.call<string[]>(path, 'Accessible.GetInterfaces'),
  ]);
  return app.remember(path, { kind: kindOf(role), interfaces });
}

export function nodeOf(
  { app, path, parent }: Pick<Node, 'app' | 'path' | 'parent'>,
  { kind, interfaces, clickable }: Traits,
  states: States,
  summary: Summary,
): Node | undefined {
  const { Name: name = '', Description: description = '', ChildCount: childCount } = summary;
  const [concealed, drop] = [parent?.concealed, parent?.drop];
  if (has({ states }, 'defunct')) return undefined;
  return {
    kind,
    interfaces,
    clickable,
    app,
    path,
    parent,
    states,
    name,
    description,
    childCount,
    children: [],
    concealed,
    drop,
  };
}

/** Undefined if it has gone. */
export async function readNode(app: App, path: string, parent?: Node): Promise<Node | undefined> {
  try {
    const [traits, states, summary] = await Promise.all([
      traitsOf(app, path),
      app.call<States>(path, 'Accessible.GetState'),
      summaryOf(app, path),
    ]);
    return nodeOf({ app, path, parent }, traits, states, summary);
  } catch {
    return undefined;
  }
}

/** Undefined where the toolkit does not say. */
export async function rectOf({
  app,
  path,
  drop = 0,
}: Pick<Node, 'app' | 'path' | 'drop'>): Promise<Rect | undefined> {
  const extents = await app
    .call<number[]>(path, 'Component.GetExtents', 'u', coordinatesOf(app))
    .catch(() => undefined);
  const [x = 0, y = 0, width = 0, height = 0] = extents ?? [];
  // X keeps 16 bits of a position, so far down a long page GTK 3 is out by a multiple of that.
  const top = app.isGtk3 && y !== NOWHERE ? (y << 16) >> 16 : y;
  return extents && { x, y: top + drop, width, height };
}

export const isPlaced = (rect: Rect | undefined): rect is Rect =>
  !!rect && rect.x > NOWHERE / 2 && rect.y > NOWHERE / 2 && rect.width > 0 && rect.height > 0;

/** Adds what its kind calls for: position, content, label, and whether it can be pressed. */
export async function detail(node: Node): Promise<void> {
  const { kind } = node;
  const needsLabel =
    FIELDS.includes(kind) && (!node.name || kind === 'combobox' || node.app.toolkit === 'gtk4');
  const mayClick = PRESSABLE.includes(kind) || ['menu', 'combobox', 'cell'].includes(kind);
  await Promise.allSettled([
    !node.concealed && implementing(node, 'Component') && rectOf(node).then((rect) => (node.rect = rect)),
    readContent(node),
    needsLabel && readCaption(node),
    mayClick && node.clickable === undefined && readAction(node),
    !node.name &&
      node.app.toolkit === 'qt' &&
      PRESSABLE.includes(kind) &&
      node.app.get<string>(node.path, 'Accessible.Description').then(
        (text) =>
          (node.description = text
            .replace(/<[^>]*>/g, ' ')
            .replace(/\s+/g, ' ')
            .trim()),
      ),
  ]);
}

async function readContent(node: Node): Promise<void> {
  const { app, path, kind } = node;
  const isCaption =
    (kind === 'text' || kind === 'cell' || kind === 'heading') && !node.name && node.childCount === 0;
  if (implementing(node, 'Text') && (TEXT_KINDS.includes(kind) || isCaption)) {
    // GTK 4 does not take -1 for the end of the text.
    const length =
      has(node, 'multiline') || app.toolkit === 'gtk4'
        ? await app.get<number>(path, 'Text.CharacterCount')
        : -1;
    node.textCut = length > MAX_TEXT;
    const text =
      length === 0 ? '' : await app.call<string>(path, 'Text.GetText', 'ii', 0, Math.min(length, MAX_TEXT));
    if (await isMasked(node, text)) node.kind = 'password';
    else node.text = text;
  }
  if (!node.text && implementing(node, 'Value') && NUMBER_KINDS.includes(kind)) {
    node.text = String(Number((await app.get<number>(path, 'Value.CurrentValue')).toPrecision(10)));
  }
}

/** GTK 4 gives away the text of a plain entry that is set to hide it. Only what it draws tells. */
async function isMasked({ app, path, kind, states }: Node, text: string): Promise<boolean> {
  if (app.toolkit !== 'gtk4' || kind !== 'textbox' || !text || has({ states }, 'multiline')) return false;
  const [drawn] = await app.call<[string]>(path, 'Text.GetStringAtOffset', 'iu', 0, CHARACTER);
  return !!drawn && !text.startsWith(drawn);
}

async function readCaption(node: Node): Promise<void> {
  const relations = await node.app.call<[number, Ref[]][]>(node.path, 'Accessible.GetRelationSet');
  const label = relations.find(([type]) => type === LABELLED_BY)?.[1][0];
  if (label) node.caption = await node.app.get<string>(label[1], 'Accessible.Name');
  else if (node.kind === 'textbox')
    node.placeholder = (await node.app.call<Record<string, string>>(node.path, 'Accessible.GetAttributes'))[
      'placeholder-text'
    ];
}

async function readAction(node: Node): Promise<void> {
  const { app, path } = node;
  const action = implementing(node, 'Action')
    ? await app.call<string>(path, 'Action.GetName', 'i', 0).catch(() => '')
    : '';
  // A cell's other actions open or edit its row, which a click does not; Qt's toggles its selection.
  node.clickable = node.kind === 'cell' ? action === 'toggle' : CLICK_ACTIONS.test(action);
  const traits = app.traits.get(path);
  // Qt lists no action for a control while it is disabled.
  if (traits && (node.clickable || has(node, 'sensitive'))) traits.clickable = node.clickable;
}
