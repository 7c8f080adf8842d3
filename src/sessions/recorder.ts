import type { Call } from '../engine/call';
import { Notifier } from '../engine/notifier';
import type { Tool } from '../tools/definitions';
import type { CallRecord, Recorder } from '../tools/pipeline';
import { type Activity, CallRecorder } from './call-recorder';
import { Camera } from './camera';
import type { Journal } from './journal';
import type { Session } from './sessions';
import type { SessionWriter } from './writer';

/** Writes each call to a journal. */
export class JournalRecorder implements Recorder {
  readonly activity = new Notifier<Activity & { session: Session }>();
  private readonly open = new WeakMap<Session, { writer: SessionWriter; calls: number }>();
  private readonly camera = new Camera();

  constructor(
    private readonly journal: Journal,
    private readonly takesPictures = () => true,
  ) {}

  begin(session: Session, tool: Tool, call: () => Call): CallRecord {
    const { id, caller, startedAt } = session;
    const state = this.open.get(session) ?? {
      writer: this.journal.writer({ id, caller: caller.label, startedAt, pid: process.pid }),
      calls: 0,
    };
    this.open.set(session, state);
    return new CallRecorder({
      header: { index: state.calls++, tool: tool.name, startedAt: Date.now() },
      call: call(),
      journal: this.journal,
      writer: state.writer,
      camera: this.takesPictures() ? this.camera : undefined,
      onActivity: (activity) => this.activity.fire({ ...activity, session }),
    });
  }

  /** For `Sessions.ended`. */
  end(session: Session): void {
    this.open.get(session)?.writer.append({ type: 'end', at: Date.now() });
  }
}
