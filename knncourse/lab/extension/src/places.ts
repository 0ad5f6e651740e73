/** Opens a lesson's notebook and its module side by side, each at the right place. */

import { EditorView } from '@codemirror/view';
import { JupyterFrontEnd } from '@jupyterlab/application';
import { Cell, MarkdownCell } from '@jupyterlab/cells';
import { CodeMirrorEditor } from '@jupyterlab/codemirror';
import { IDocumentManager } from '@jupyterlab/docmanager';
import { IDocumentWidget } from '@jupyterlab/docregistry';
import { FileEditor } from '@jupyterlab/fileeditor';
import { Notebook, NotebookActions, NotebookPanel } from '@jupyterlab/notebook';
import { DockPanel, Widget } from '@lumino/widgets';

import { marking } from './executor';
import { Place } from './server';

let touches = 0;
for (const kind of ['pointerdown', 'keydown']) {
  window.addEventListener(kind, () => touches++, true);
}

export async function goTo(
  shell: JupyterFrontEnd.IShell,
  manager: IDocumentManager,
  place: Place,
  run = false
): Promise<void> {
  const since = touches;
  const open = (path: string, factory: string, kin: string) => {
    const ref = [...shell.widgets('main')].find(each => each.hasClass(kin) && each.isVisible)?.id;
    const widget = manager.findWidget(path, factory);
    if (widget?.isVisible) {
      return widget;
    }
    return manager.openOrReveal(path, factory, undefined, ref ? { mode: 'tab-after', ref } : {});
  };
  const panel = open(place.notebook, 'Notebook', 'knn-notebook') as NotebookPanel;
  const module = open(place.module, 'Editor', 'knn-module') as IDocumentWidget<FileEditor>;
  await Promise.all([panel.context.ready, module.context.ready]);
  if (!(panel.isVisible && module.isVisible)) {
    shell.add(module, 'main', { mode: 'split-right', ref: panel.id });
    makeRoom(module);
  }

  const { content } = panel;
  const cell = content.widgets.find(each => place.cell && marking(each).grade_id === place.cell);
  if (cell) {
    content.mode = 'command';
    content.deselectAll();
    content.activeCellIndex = content.widgets.indexOf(cell);
  }
  await Promise.all([panel.revealed, module.revealed]);
  await (cell && content.scrollToCell(cell, 'center'));
  // Opening a file takes the focus a frame later. It can also take seconds, and by then the
  // student may be busy elsewhere.
  await new Promise(requestAnimationFrame);
  if (touches === since && place.lines && !run) {
    showFunction(module.content.editor as CodeMirrorEditor, place.lines);
  } else if (touches === since && !(await editAnswer(content, cell ?? null))) {
    shell.activateById(panel.id);
  }
  if (cell && run) {
    void panel.sessionContext.ready.then(async () => {
      await NotebookActions.runCells(content, [cell], panel.sessionContext);
      await (content.activeCell === cell && content.scrollToCell(cell, 'start'));
    });
  }
}

/** On a narrow screen, give a module the 585 pixels in which its lines do not wrap. */
export function makeRoom(module: Widget): void {
  const dock = module.parent;
  if (!(dock instanceof DockPanel)) {
    return;
  }
  const { main } = dock.saveLayout();
  const share = Math.min(0.58, 590 / dock.node.clientWidth);
  if (main?.type !== 'split-area' || main.orientation !== 'horizontal' || share < 0.5) {
    return;
  }
  const [, right, ...more] = main.children;
  if (right.type === 'tab-area' && right.widgets.includes(module) && !more.length) {
    dock.restoreLayout({ main: { ...main, sizes: [1 - share, share] } });
  }
}

function showFunction({ editor }: CodeMirrorEditor, lines: number[]): void {
  const { doc } = editor.state;
  const [first, last] = lines.map(line => doc.line(Math.min(line, doc.lines)));
  select(editor, last.to, last.to);
  editor.dispatch({ effects: EditorView.scrollIntoView(first.from, { y: 'start', yMargin: 30 }) });
}

function select(editor: EditorView, anchor: number, head: number): void {
  editor.focus();
  // Focusing moves the browser's cursor to the top, and CodeMirror corrects it only on a change.
  editor.dispatch({ selection: { anchor: 0 } });
  editor.dispatch({ selection: { anchor, head } });
}

/** A double click alone leaves a notebook in Command mode, where typing runs shortcuts. */
export async function editAnswer(notebook: Notebook, cell: Cell | null): Promise<boolean> {
  if (!(cell instanceof MarkdownCell && marking(cell).solution)) {
    return false;
  }
  await cell.ready;
  cell.rendered = false;
  notebook.mode = 'edit';
  const editor = (cell.editor as CodeMirrorEditor).editor;
  const text = editor.state.doc.toString();
  const anchor = text.trim() === 'YOUR ANSWER HERE' ? 0 : text.length;
  select(editor, anchor, text.length);
  return true;
}
