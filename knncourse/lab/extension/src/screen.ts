/** Keeps the panel, the verdicts and the marked lines in step with the files. */

import { JupyterFrontEnd } from '@jupyterlab/application';
import { CodeMirrorEditor } from '@jupyterlab/codemirror';
import { IDocumentWidget } from '@jupyterlab/docregistry';
import { FileEditor } from '@jupyterlab/fileeditor';

import { Documents } from './documents';
import { markLines } from './marks';
import { CoursePanel } from './panel';
import { View, view } from './server';

export class Screen {
  /** The workspace that the file browser is in. */
  browsed: string | null = null;
  private running: Promise<void> = Promise.resolve();
  private queued?: Promise<void>;
  private style = document.head.appendChild(document.createElement('style'));

  constructor(
    private shell: JupyterFrontEnd.IShell,
    private panel: CoursePanel,
    private documents: Documents
  ) {}

  /** One at a time. All who ask meanwhile share the next. */
  refresh(): Promise<void> {
    return (this.queued ??= this.running.then(() => {
      this.queued = undefined;
      return (this.running = this.update().catch(console.warn));
    }));
  }

  private async update(): Promise<void> {
    const { panel, shell } = this;
    const open = [...this.documents.byWidget].filter(([, each]) => each.root !== null);
    const [, current] =
      open.find(([widget]) => widget === shell.currentWidget) ??
      open.find(([widget]) => widget.isVisible) ??
      [];
    // A hidden lesson counts too, or the panel would close whenever another tab covered it.
    const root = (panel.root = current?.root ?? this.browsed ?? open[0]?.[1].root ?? null);
    const views = new Map<string | null, View>();
    for (const each of new Set([root, ...open.map(([, document]) => document.root)])) {
      if (each !== null) {
        views.set(each, await view(each, current?.context.path, panel.chosen));
      }
    }

    if (root === null) {
      panel.parent = null;
    } else {
      panel.display(views.get(root)!.html);
      if (!panel.parent) {
        shell.add(panel, 'left', { rank: 50 });
      }
    }
    const stale = open.map(([widget, document]) => {
      const { fingerprints, marks } = views.get(document.root)!;
      if (
        widget.content instanceof FileEditor &&
        !widget.isDisposed &&
        !widget.context.model.dirty
      ) {
        const { editor } = (widget as IDocumentWidget<FileEditor>).content;
        markLines(editor as CodeMirrorEditor, marks[widget.context.path] ?? []);
      }
      const fresh = fingerprints.map(each => `.knn-code-${each}`).join();
      return `#${widget.id} .knn-stamped:not(${fresh}) { --knn-stale: block; --knn-fading: 0.5 }`;
    });
    this.style.textContent = stale.join('\n');
  }
}
