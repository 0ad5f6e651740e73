/** Opens a lesson's notebook and its module side by side, each at the right place. */

import { EditorView } from '@codemirror/view';
import { JupyterFrontEnd } from '@jupyterlab/application';
import { Cell, MarkdownCell } from '@jupyterlab/cells';
import { CodeMirrorEditor } from '@jupyterlab/codemirror';
import { IDocumentManager } from '@jupyterlab/docmanager';
import { IDocumentWidget } from '@jupyterlab/docregistry';
import { FileEditor } from '@jupyterlab/fileeditor';
import { Notebook, NotebookActions, NotebookPanel } from '@jupyterlab/notebook';

import { marking } from './executor';
import { Place } from './server';

export async function goTo(
  shell: JupyterFrontEnd.IShell,
  manager: IDocumentManager,
  place: Place,
  run = false
): Promise<void> {
  const open = (path: string, factory: string, kin: string) => {
    const ref = [...shell.widgets('main')].find(each => each.hasClass(kin) && each.isVisible)?.id;
    return manager.openOrReveal(path, factory, undefined, ref ? { mode: 'tab-after', ref } : {});
  };
  const panel = open(place.notebook, 'Notebook', 'knn-notebook') as NotebookPanel;
  const module = open(place.module, 'Editor', 'knn-module') as IDocumentWidget<FileEditor>;
  await Promise.all([panel.context.ready, module.context.ready]);
  if (!(panel.isVisible && module.isVisible)) {
    shell.add(module, 'main', { mode: 'split-right', ref: panel.id });
  }
  shell.activateById(panel.id);
  await Promise.all([panel.revealed, module.revealed]);

  const cell = panel.content.widgets.find(each => place.cell && marking(each).grade_id === place.cell);
  if (cell) {
    panel.content.deselectAll();
    panel.content.activeCellIndex = panel.content.widgets.indexOf(cell);
    await panel.content.scrollToCell(cell, cell instanceof MarkdownCell ? 'center' : 'start');
    await editAnswer(panel.content, cell);
  }
  if (place.lines) {
    const { editor } = module.content.editor as CodeMirrorEditor;
    const { doc } = editor.state;
    const [first, last] = place.lines.map(line => doc.line(Math.min(line, doc.lines)));
    const effects = EditorView.scrollIntoView(first.from, { y: 'start', yMargin: 30 });
    editor.dispatch({ selection: { anchor: last.to }, effects });
    shell.activateById(module.id);
  }
  if (cell && run) {
    await NotebookActions.runCells(panel.content, [cell], panel.sessionContext);
  }
}

/** A double click alone leaves a notebook in Command mode, where typing runs shortcuts. */
export async function editAnswer(notebook: Notebook, cell: Cell | null): Promise<void> {
  if (!(cell instanceof MarkdownCell && marking(cell).solution)) {
    return;
  }
  await cell.ready;
  cell.rendered = false;
  notebook.mode = 'edit';
  const editor = (cell.editor as CodeMirrorEditor).editor;
  const text = editor.state.doc.toString();
  const anchor = text.trim() === 'YOUR ANSWER HERE' ? 0 : text.length;
  editor.dispatch({ selection: { anchor, head: text.length } });
  editor.focus();
}
