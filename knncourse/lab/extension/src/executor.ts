/** JupyterLab sends every way of running a cell through here. */

import { Cell } from '@jupyterlab/cells';
import { INotebookCellExecutor, NotebookPanel, runCell } from '@jupyterlab/notebook';

import { Documents } from './documents';

export function marking(cell: Cell): { grade_id?: string; solution?: boolean } {
  return cell.model.getMetadata('nbgrader') ?? {};
}

/** Calls back whenever all that the kernel knew may be gone. */
export function onNewKernel({ sessionContext }: NotebookPanel, callback: () => void): void {
  sessionContext.kernelChanged.connect(callback);
  sessionContext.statusChanged.connect((_, status) => {
    if (['starting', 'restarting', 'autorestarting', 'dead'].includes(status)) {
      callback();
    }
  });
}

export class Executor implements INotebookCellExecutor {
  private isSetUp = new WeakMap<NotebookPanel, boolean>();
  private last: Promise<boolean> = Promise.resolve(true);
  private isSameBatch = false;

  constructor(private documents: Documents) {}

  async runCell(options: INotebookCellExecutor.IRunCellOptions): Promise<boolean> {
    const panel = options.cell.parent?.parent as NotebookPanel;
    const document = this.documents.byWidget.get(panel);
    if (!document || options.cell.model.type !== 'code') {
      return runCell(options);
    }
    // Run All asks for every cell at once. They share one save, and keep their order.
    if (!this.isSameBatch) {
      this.isSameBatch = true;
      queueMicrotask(() => (this.isSameBatch = false));
      this.last = Promise.all([this.last, document.located])
        .then(() =>
          this.documents.synchronise(each => each.isModule && each.root === document.root)
        )
        .then(
          () => true,
          () => false
        );
    }
    if (!(await this.last) || options.cell.isDisposed) {
      return false;
    }
    if (document.root === null) {
      return runCell(options);
    }
    this.setUp(panel, options);
    return runCell(options).finally(() => this.documents.changed.emit());
  }

  /** In a new kernel, run the lesson's first cell before any below it. */
  private setUp(panel: NotebookPanel, options: INotebookCellExecutor.IRunCellOptions): void {
    if (!this.isSetUp.has(panel)) {
      this.isSetUp.set(panel, false);
      onNewKernel(panel, () => this.isSetUp.set(panel, false));
    }
    const cells = panel.content.widgets;
    const first = cells.findIndex(cell => marking(cell).grade_id === 'set_up');
    const asked = cells.indexOf(options.cell);
    if (first < 0 || asked < first || this.isSetUp.get(panel)) {
      return;
    }
    this.isSetUp.set(panel, true);
    if (asked > first) {
      runCell({ ...options, cell: cells[first] }).catch(() => this.isSetUp.set(panel, false));
    }
  }
}
