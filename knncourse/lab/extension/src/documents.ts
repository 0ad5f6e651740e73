/** Keeps a workspace's open files the same on the screen and on the disk. */

import { DocumentRegistry, IDocumentWidget } from '@jupyterlab/docregistry';
import { Contents } from '@jupyterlab/services';
import { Signal } from '@lumino/signaling';

import { workspaceOf } from './server';

const SAVE_WITHIN_MS = 700;

export class Document {
  root: string | null = null;
  readonly located: Promise<void>;
  /** Not `model.dirty`, which older JupyterLabs clear even for what was typed during a save. */
  isEdited = false;
  private queue: Promise<unknown> = Promise.resolve();
  private timer = 0;

  constructor(
    readonly context: DocumentRegistry.Context,
    private contents: Contents.IManager,
    private onChange: () => void
  ) {
    this.located = workspaceOf(context.path).then(async root => {
      await context.ready;
      if ((this.root = root) !== null) {
        this.takeOverSaving();
      }
    });
  }

  get isModule(): boolean {
    return this.context.path.endsWith('.py');
  }

  /** Save what was typed or, if nothing was, load what another program wrote. */
  async synchronise(): Promise<void> {
    const { context } = this;
    await this.queue;
    if (this.hasEdits) {
      return context.save();
    }
    return this.inTurn(async () => {
      const options = { content: false, hash: true };
      const stored = await this.contents.get(context.path, options).catch(() => null);
      if (stored?.hash && stored.hash !== context.contentsModel?.hash && !this.hasEdits) {
        await context.revert();
        this.isEdited = context.model.dirty = false;
      }
    });
  }

  async saveEdits(): Promise<void> {
    if (this.hasEdits) {
      await this.context.save().catch(() => {}); // JupyterLab has said why in a dialog.
    }
  }

  private get hasEdits(): boolean {
    const { isDisposed, contentsModel } = this.context;
    return this.isEdited && !isDisposed && contentsModel?.writable !== false;
  }

  /** Two saves that overlap make JupyterLab report that the file has changed on disk. */
  private takeOverSaving(): void {
    const { context } = this;
    const save = context.save.bind(context);
    context.save = () =>
      this.inTurn(async () => {
        this.isEdited = false;
        await save().catch(error => {
          this.isEdited = true;
          throw error;
        });
      });
    const onEdit = () => {
      this.isEdited = true;
      this.timer ||= window.setTimeout(async () => {
        await this.queue;
        this.timer = 0;
        await this.saveEdits();
      }, SAVE_WITHIN_MS);
    };
    context.model.contentChanged.connect(onEdit);
    context.fileChanged.connect(this.onChange);
    if (context.model.dirty) {
      onEdit();
    }
    this.onChange();
  }

  private inTurn(step: () => Promise<void>): Promise<void> {
    const done = this.queue.then(step);
    this.queue = done.catch(() => {});
    return done;
  }
}

export class Documents {
  readonly changed = new Signal<this, void>(this);
  readonly byWidget = new Map<IDocumentWidget, Document>();

  add(widget: IDocumentWidget, contents: Contents.IManager): Document {
    const document =
      [...this.byWidget.values()].find(each => each.context === widget.context) ??
      new Document(widget.context, contents, () => this.changed.emit());
    this.byWidget.set(widget, document);
    widget.disposed.connect(() => this.byWidget.delete(widget));
    return document;
  }

  /** Rejects if a save fails or is cancelled, and then the disk differs from the screen. */
  async synchronise(wanted: (document: Document) => boolean = () => true): Promise<void> {
    const all = [...new Set(this.byWidget.values())];
    const chosen = all.filter(each => each.root !== null && wanted(each));
    await Promise.all(chosen.map(each => each.synchronise()));
  }
}
