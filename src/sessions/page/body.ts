import type { Status } from '../../engine/model';
import { UNTRUSTED } from '../../engine/report';
import { type Moment, momentsOf, titleOf } from '../moments';
import { pictureOf, type PictureRecord, type SessionRecord, type Shot, shotsOf } from '../record';
import { type Markup, markup } from './markup';
import type { Words } from './words';

const GLYPHS: Record<Status, string> = { verified: '✓', sent: '→', failed: '✕', refused: '⊘', unknown: '?' };

type Parts = Partial<Record<'pictures' | 'heading' | 'strip' | 'panels', Markup[]>>;

/** Everything in a part has an id, by which a live page is updated. */
export const layout = (words: Words, { pictures, heading, strip, panels }: Parts = {}): Markup => markup`
<svg class="definitions" aria-hidden="true"><defs id="pictures">${pictures}</defs></svg>
<header id="heading">${heading}</header>
<nav id="strip" role="tablist" aria-label="${words.steps}" aria-description="${words.keys}">${strip}</nav>
<main id="panels">${panels}</main>`;

/** A session as a filmstrip, with a panel for each of its frames. */
export class SessionBody {
  constructor(
    private readonly session: SessionRecord,
    /** Each picture's address, by its file name. */
    private readonly addresses: Map<string, string>,
    private readonly words: Words,
  ) {}

  render(): Markup {
    const { session, words } = this;
    const moments = momentsOf(session);
    const pictures = new Map(
      session.calls.flatMap(shotsOf).flatMap((shot) => {
        const picture = this.available(shot);
        return picture ? [[picture.file, picture] as const] : [];
      }),
    );
    // A picture serves up to three times, so it is defined once and used by reference.
    const definitions = [...pictures.values()].map(
      ({ file, width, height }) =>
        markup`<image id="p${file}" width="${width}" height="${height}" href="${this.addresses.get(file)}"/>`,
    );
    return layout(words, {
      pictures: definitions,
      heading: [
        markup`<h1 id="title">${titleOf(session)}</h1>`,
        markup`<span id="date">${new Date(session.startedAt).toLocaleString(words.language)}</span>`,
      ],
      strip: moments.map((moment, index) => this.frame(moment, index + 1)),
      panels: moments.map((moment, index) => this.panel(moment, index + 1)),
    });
  }

  private available(shot: Shot | undefined): PictureRecord | undefined {
    const picture = pictureOf(shot);
    return picture && this.addresses.has(picture.file) ? picture : undefined;
  }

  private frame({ id, summary, status, before, after }: Moment, number: number): Markup {
    const picture = this.available(before) ?? this.available(after);
    return markup`
<a id="tab-${id}" role="tab" href="#${id}" aria-controls="${id}" class="${status}" title="${summary}" aria-label="${number}. ${summary}${status && `, ${status}`}">
<span class="thumbnail">${picture && drawing(picture)}</span>
<span class="caption"><b>${status && GLYPHS[status]}</b> ${number}. ${summary}</span>
</a>`;
  }

  private panel({ id, summary, status, window, call, step, before, after }: Moment, number: number): Markup {
    const { words } = this;
    const fact = (name: string, value?: string) =>
      !!value && markup`<div><dt>${name}</dt><dd>${value}</dd></div>`;
    const block = (name: string, text?: string) =>
      !!text && markup`<div><h3>${name}</h3><pre>${text}</pre></div>`;
    const durationMs = (step ?? call.result)?.durationMs;
    const lines = call.result?.text.split('\n').filter((line) => line !== UNTRUSTED) ?? [];
    // An act's result is a headline, its numbered steps with their indented messages, and then the changes.
    const changesAt = lines.findIndex((line, index) => index > 0 && !/^(\d+\. | {3})/.test(line));
    const changes = step && call.tool === 'computer_act' && changesAt > 0 ? lines.slice(changesAt) : [];
    return markup`
<section id="${id}" role="tabpanel" aria-labelledby="tab-${id}" tabindex="0" class="${status}">
<h2>${number}. ${summary}</h2>
${status && markup`<p class="verdict"><b>${GLYPHS[status]} ${status}</b> ${step?.detail ?? words.statuses[status]}</p>`}
<dl>
${fact(words.window, window && [window.title, window.app].filter(Boolean).join(' — '))}
${fact(words.route, step?.route && words.routes[step.route])}
${fact(words.duration, durationMs === undefined ? undefined : `${durationMs} ms`)}
</dl>
<div class="pair">${before && this.figure(words.before, before)}${(after ?? before) && this.figure(before ? words.after : words.window, after)}</div>
<div class="pair">
${block(words.input, step && JSON.stringify(step.step, undefined, 2))}
${changes.length > 0 ? block(words.changes, changes.join('\n')) : block(words.result, lines.join('\n'))}
</div>
${block(words.messages, step?.notices.join('\n'))}
</section>`;
  }

  private figure(caption: string, shot: Shot | undefined): Markup {
    const { gaps, noPicture } = this.words;
    const picture = this.available(shot);
    const excuse = !shot ? noPicture : 'gap' in shot ? gaps[shot.gap] : gaps.removed;
    return markup`<figure><figcaption>${caption}</figcaption>${picture ? drawing(picture, caption) : markup`<p class="gap">${excuse}</p>`}</figure>`;
  }
}

function drawing({ file, width, height, mark }: PictureRecord, label = ''): Markup {
  const outline = (kind: string) =>
    mark &&
    (mark.width > 0
      ? markup`<rect class="${kind}" x="${mark.x}" y="${mark.y}" width="${mark.width}" height="${mark.height}" rx="3"/>`
      : markup`<circle class="${kind}" cx="${mark.x}" cy="${mark.y}" r="14"/>`);
  return markup`<svg role="img" aria-label="${label}" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}"><use href="#p${file}"/>${outline('halo')}${outline('mark')}</svg>`;
}
