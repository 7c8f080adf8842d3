import type { Control, Operation } from '../../engine/model';
import { cleanName, inReadingOrder, labelBeside, textsIn } from './labels';
import { descendants, idOf, implementing, lineOf, type Node } from './node';
import { clippersOf, isMenuEntry, isPopup, visiblePart } from './view';
import { FIELDS, has, isEnabled, type Kind, PRESSABLE } from './vocabulary';

const ROLES: Partial<Record<Kind, string>> = {
  toggle: 'button',
  password: 'textbox',
  scroller: 'generic',
  window: 'generic',
};
const CHECKABLE: Kind[] = ['checkbox', 'radio', 'switch', 'toggle', 'menuitemcheckbox', 'menuitemradio'];
const SELECTABLE: Kind[] = ['tab', 'row', 'listitem', 'treeitem'];
const VALUED: Kind[] = ['textbox', 'spinbutton', 'slider', 'progressbar', 'meter', 'gridcell'];
const UNORDERED: Kind[] = ['window', 'generic', 'scroller', 'toolbar', 'alert', 'status'];
const SECRET_NAMES = /\b(password|passphrase|passcode)\b/i;

/** Turns what a toolkit says into controls that read the same on all of them. */
export class Shaper {
  /** The object to operate, for each control's id. */
  readonly nodes = new Map<string, Node>();

  constructor(private readonly hasPointer: boolean) {}

  root(node: Node): Control {
    return { id: idOf(node), role: 'window', name: node.name, can: [], children: this.childrenOf(node) };
  }

  private childrenOf(node: Node): Control[] {
    return (UNORDERED.includes(node.kind) ? inReadingOrder(node.children) : node.children).flatMap((child) =>
      this.shape(child),
    );
  }

  private shape(node: Node): Control[] {
    const control = this.plain(node);
    const { kind } = node;
    if (isPopup(node) && node.concealed && node.children.length === 0) return [];
    if (isPopup(node))
      return [
        {
          ...control,
          role: node.parent!.kind === 'combobox' ? 'listbox' : 'menu',
          name: '',
          can: [],
          overlay: !node.concealed || undefined,
        },
      ];
    if (isMenuEntry(node)) return [this.menuEntry(node, control)];
    if (kind === 'combobox') return [this.combo(node, control)];
    if (kind === 'tablist') return this.tabs(node, control);
    if (kind === 'row') return [this.row(control)];
    if (PRESSABLE.includes(kind) && kind !== 'tab') return [this.button(node, control)];
    if (kind === 'cell' && node.children.length > 0 && !control.name) return [this.cell(control)];
    if (kind === 'listitem' && !control.name) control.name = textsIn(node)[0] ?? '';
    return [isSurface(node, control) ? { ...control, role: 'canvas' } : control];
  }

  private plain(node: Node): Control {
    const { kind } = node;
    const id = idOf(node);
    this.nodes.set(id, node);
    const name = nameOf(node);
    const secure =
      kind === 'password' || (kind === 'textbox' && node.app.toolkit === 'gtk4' && SECRET_NAMES.test(name));
    const isOption = isInCombo(node) && (kind === 'listitem' || kind.startsWith('menuitem'));
    const isCheckable =
      CHECKABLE.includes(kind) || has(node, 'checkable') || (kind === 'cell' && node.clickable);
    const isScrolled = !node.concealed && clippersOf(node).length > 0;
    const control: Control = {
      id,
      role: isOption
        ? 'option'
        : kind === 'textbox' && !isWritable(node) && !name && !has(node, 'focusable')
          ? 'text'
          : (ROLES[kind] ?? kind),
      name,
      can: this.abilities(node, isOption, isScrolled),
      children: this.childrenOf(node),
    };
    if (control.role === 'text') control.name ||= node.text ?? '';
    else if (VALUED.includes(kind) && !secure) control.value = node.text;
    if (isCheckable && !isOption)
      control.checked =
        has(node, 'indeterminate') && kind === 'checkbox'
          ? 'mixed'
          : has(node, 'checked') || has(node, 'pressed');
    if (
      SELECTABLE.includes(kind) &&
      !isOption &&
      (has(node, 'selectable') || has(node, 'selected') || kind === 'tab')
    )
      control.selected = has(node, 'selected');
    if (has(node, 'expandable') && kind !== 'combobox' && kind !== 'cell')
      control.expanded = has(node, 'expanded');
    const flags = {
      secure,
      focused: has(node, 'focused') && kind !== 'row',
      disabled: !isEnabled(node) && !['text', 'img', 'generic', 'scroller', 'paragraph'].includes(kind),
      readonly: (kind === 'textbox' || kind === 'password') && control.role !== 'text' && !isWritable(node),
      multiline: kind === 'textbox' && has(node, 'multiline'),
      offscreen: isScrolled && (!!node.rect || kind === 'row') && !visiblePart(node),
      concealed: node.concealed,
      valueCut: node.textCut,
      quiet: kind === 'gridcell' && !node.text && !has(node, 'focused'),
      slow: animationMs(node) > 0,
      wheeled: isScrolled && isQtItem(node),
      searched: node.searched,
      omitted: node.omitted,
      formula: node.formula,
    };
    return Object.assign(control, Object.fromEntries(Object.entries(flags).filter(([, value]) => value)));
  }

  private abilities(node: Node, isOption: boolean, isScrolled: boolean): Operation['kind'][] {
    const { kind, app } = node;
    const isText = kind === 'textbox' || kind === 'password' || kind === 'spinbutton';
    const isEditable = isText && implementing(node, 'EditableText') && isWritable(node);
    const abilities = {
      activate: !!node.clickable && !isOption,
      select: isOption ? app.toolkit === 'atk' : this.isSelectable(node),
      focus:
        app.toolkit !== 'gtk4' &&
        (has(node, 'focusable') || kind === 'gridcell') &&
        kind !== 'row' &&
        !isQtItem(node),
      reveal: isScrolled && (this.hasPointer || !isQtItem(node)),
      setText: isEditable,
      insertText: isEditable,
      setNumber: (kind === 'slider' || kind === 'spinbutton') && implementing(node, 'Value'),
      selectText: (isText || kind === 'paragraph') && implementing(node, 'Text'),
    };
    return Object.entries(abilities).flatMap(([name, isAble]) => (isAble ? (name as Operation['kind']) : []));
  }

  private isSelectable(node: Node): boolean {
    const { kind, parent } = node;
    // Selecting a Qt item does not make it current, which is what most programs listen for.
    if (isQtItem(node) && this.hasPointer) return false;
    if (kind === 'row' || (kind === 'cell' && node.row !== undefined)) return has(node, 'selectable');
    return (
      SELECTABLE.includes(kind) &&
      !!parent &&
      (implementing(parent, 'Selection') || isQtItem(node)) &&
      (kind === 'tab' || has(node, 'selectable'))
    );
  }

  private menuEntry(node: Node, control: Control): Control {
    const { children, id } = control;
    const isOpen = node.children.some((entry) => !entry.concealed);
    return {
      ...control,
      role: 'menuitem',
      children: isOpen
        ? [{ id: `${id}/menu`, role: 'menu', name: '', can: [], overlay: true, children }]
        : children,
    };
  }

  /** A button is one control, whatever it is built from. GTK 4 builds a menu button from two. */
  private button(node: Node, control: Control): Control {
    const inner = node.clickable ? undefined : node.children.find((child) => child.clickable);
    const keep = (children: Control[]): Control[] =>
      children.flatMap((child) =>
        ['text', 'img', 'generic'].includes(child.role) || (inner && child.id === idOf(inner))
          ? keep(child.children)
          : child,
      );
    const merged = inner ? { ...this.plain(inner), checked: undefined } : control;
    const own = { ...node, children: node.children.filter((child) => !isPopup(child)) };
    const name =
      cleanName(node) ||
      (inner && cleanName(inner)) ||
      textsIn(own).join(' ') ||
      node.description ||
      inner?.description ||
      control.name ||
      (node.parent?.childCount === 1 && node.parent.description) ||
      (descendants(own)
        .map((part) => (part.kind === 'img' ? cleanName(part) : ''))
        .find(Boolean) ??
        '');
    return { ...merged, name, children: keep(control.children) };
  }

  private combo(node: Node, control: Control): Control {
    const closed = { ...node, children: node.children.filter((child) => !isPopup(child)) };
    const parts = descendants(closed);
    const opener = node.clickable ? undefined : parts.find((part) => part.clickable);
    const field = parts.find(({ kind }) => kind === 'textbox');
    const keep = (children: Control[]): Control[] =>
      children.flatMap((child) =>
        child.role === 'listbox'
          ? child
          : child.role === 'textbox'
            ? { ...child, name: child.name || control.name }
            : keep(child.children),
      );
    const shown =
      node.app.toolkit === 'gtk4' ? textsIn(closed)[0] : node.name === node.caption ? undefined : node.name;
    const { can, slow } = opener ? this.plain(opener) : control;
    if (opener) this.nodes.set(control.id, opener);
    return { ...control, can, slow, value: field?.text ?? shown, children: keep(control.children) };
  }

  /** Each tab stands alone, with its page after the list. */
  private tabs(node: Node, control: Control): Control[] {
    const isQt = node.app.toolkit === 'qt';
    const pages: Control[] = [];
    const children = control.children.map((tab) => {
      const source = this.nodes.get(tab.id);
      if (source?.kind !== 'tab') return tab;
      const isLabel = (child: Control) => source.app.toolkit === 'gtk4' && child.role !== 'button';
      pages.push(...(source.app.toolkit === 'gtk4' ? [] : tab.children));
      return {
        ...tab,
        name: tab.name || (source.app.toolkit === 'gtk4' ? textsIn(source).join(' ') : source.description),
        selected: tab.selected || (isQt && source.name === node.name),
        children: source.app.toolkit === 'gtk4' ? tab.children.filter((child) => !isLabel(child)) : [],
      };
    });
    if (
      node.app.toolkit === 'atk' &&
      !node.children.some((tab) => has(tab, 'showing') && (tab.name || tab.description))
    )
      return pages;
    return [{ ...control, name: isQt ? '' : control.name, children }, ...pages];
  }

  private row(control: Control): Control {
    return {
      ...control,
      checked: undefined,
      name: control.name || (control.children.find(({ name }) => name)?.name ?? ''),
    };
  }

  /** GTK 3 splits a cell into an icon, a text and a tick. */
  private cell(control: Control): Control {
    const isPart = (child: Control) =>
      ['cell', 'text', 'img'].includes(child.role) && child.checked === undefined;
    const parts = control.children.filter(isPart);
    return {
      ...control,
      name: [...new Set(parts.map(({ name }) => name).filter(Boolean))].join(' '),
      children: control.children.filter((child) => !isPart(child)),
    };
  }
}

/** A large part that takes the focus and tells nothing of what is in it. */
const isSurface = (node: Node, { children, omitted }: Control) =>
  node.kind === 'generic' &&
  has(node, 'focusable') &&
  children.length === 0 &&
  !omitted &&
  Math.min(node.rect?.width ?? 0, node.rect?.height ?? 0) >= 100;
const isInCombo = (node: Node) => lineOf(node).some(({ kind }) => kind === 'combobox');
const isWritable = (node: Node) =>
  (has(node, 'editable') || (node.kind === 'spinbutton' && node.app.toolkit === 'qt')) &&
  !has(node, 'readonly');

/** An item of a Qt list, table or tree, whose scroll bars are not exposed. */
export const isQtItem = ({ app, kind }: Node): boolean =>
  app.toolkit === 'qt' && ['row', 'cell', 'listitem', 'treeitem'].includes(kind);

/** How long the toolkit shows a button pressed before it fires. A second press in that time is lost. */
export function animationMs({ app, kind }: Node): number {
  if (app.toolkit === 'gtk4')
    return kind === 'button' || kind === 'toggle' || kind === 'link' || kind.startsWith('menuitem') ? 252 : 0;
  return app.toolkit === 'qt' && kind === 'button' ? 108 : 0;
}

function nameOf(node: Node): string {
  const { kind } = node;
  if (kind === 'paragraph' || kind === 'cell' || kind === 'heading') return node.text || cleanName(node);
  // Outside GTK 4, a combo box is named after the option that it shows.
  const own = kind === 'combobox' && node.app.toolkit !== 'gtk4' ? '' : cleanName(node);
  if (own || !FIELDS.includes(kind)) return own || (kind === 'img' ? node.description : '');
  return node.caption || labelBeside(node) || node.placeholder || node.description;
}
