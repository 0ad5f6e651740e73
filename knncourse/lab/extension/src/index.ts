/** The course's JupyterLab extension. Outside a workspace it changes nothing. */

import { JupyterFrontEnd, JupyterFrontEndPlugin } from '@jupyterlab/application';
import { PageConfig } from '@jupyterlab/coreutils';
import { IDocumentManager } from '@jupyterlab/docmanager';
import { IDocumentWidget } from '@jupyterlab/docregistry';
import { IDefaultFileBrowser } from '@jupyterlab/filebrowser';
import { INotebookCellExecutor, NotebookPanel } from '@jupyterlab/notebook';
import { IRenderMimeRegistry } from '@jupyterlab/rendermime';
import { Poll } from '@lumino/polling';

import { Documents } from './documents';
import { Executor } from './executor';
import { CoursePanel } from './panel';
import { editAnswer, makeRoom } from './places';
import { Screen } from './screen';
import { workspaceOf } from './server';
import { addSliders } from './sliders';

const documents = new Documents();
/** Set by `knncourse start`. */
const start: { identity: string; root: string } | null = JSON.parse(
  PageConfig.getOption('knncourseStart') || 'null'
);

const executor: JupyterFrontEndPlugin<INotebookCellExecutor> = {
  id: 'knncourse:executor',
  description: 'Saves a workspace as it is typed, and runs the code that is on the screen.',
  autoStart: true,
  provides: INotebookCellExecutor,
  activate: app => {
    for (const factory of ['Notebook', 'Editor']) {
      app.docRegistry.addWidgetExtension(factory, {
        createNew: (widget: IDocumentWidget) => watch(app, widget)
      });
    }
    return new Executor(documents);
  }
};

function watch(app: JupyterFrontEnd, widget: IDocumentWidget): void {
  const document = documents.add(widget, app.serviceManager.contents);
  if (widget instanceof NotebookPanel) {
    addSliders(widget, documents);
  }
  void document.located.then(() => {
    if (document.root === null) {
      return;
    }
    if (widget instanceof NotebookPanel) {
      const { content } = widget;
      widget.addClass('knn-notebook');
      widget.node.addEventListener('dblclick', () => {
        if (content.mode === 'command') {
          void editAnswer(content, content.activeCell);
        }
      });
    } else if (document.isModule) {
      widget.addClass('knn-module');
      widget.node.addEventListener('focusout', () => document.saveEdits());
    }
  });
}

const course: JupyterFrontEndPlugin<void> = {
  id: 'knncourse:panel',
  description: 'The course panel.',
  autoStart: true,
  requires: [IDocumentManager, IRenderMimeRegistry],
  optional: [IDefaultFileBrowser],
  activate: (
    app,
    manager: IDocumentManager,
    rendermime: IRenderMimeRegistry,
    browser: IDefaultFileBrowser | null
  ) => {
    app.shell.toggleClass('knn-started', !!start);
    const panel = new CoursePanel(app, manager, rendermime, documents);
    const screen = new Screen(app.shell, panel, documents);
    const refresh = () => screen.refresh();
    const browse = async () => {
      screen.browsed = browser && (await workspaceOf(browser.model.path));
      await screen.refresh();
    };
    documents.changed.connect(refresh);
    app.shell.currentChanged?.connect(refresh);
    browser?.model.pathChanged.connect(browse);

    // A terminal, another editor or another tab may have changed the files.
    const factory = () => documents.synchronise(each => !each.isEdited).finally(refresh);
    const poll = new Poll({ factory, frequency: { interval: 4000 }, standby: 'when-hidden' });
    window.addEventListener('focus', () => poll.refresh());

    void app.restored.then(async () => {
      await Promise.all([...documents.byWidget.values()].map(each => each.located));
      await browse();
      await land(app, panel);
    });
  }
};

/** After `knncourse start`, go to its lesson once, and again whenever no lesson is open. */
async function land(app: JupyterFrontEnd, panel: CoursePanel): Promise<void> {
  const isOpen = [...app.shell.widgets('main')].some(each => each.hasClass('knn-notebook'));
  if (start && (!isOpen || localStorage.getItem('knncourse-start') !== start.identity)) {
    localStorage.setItem('knncourse-start', start.identity);
    panel.root = start.root;
    await panel.perform({ action: 'open' });
    for (const widget of [...app.shell.widgets('main')].filter(each =>
      each.id.startsWith('launcher')
    )) {
      widget.close();
    }
  }
  if (panel.parent && (start || isOpen)) {
    app.shell.activateById(panel.id);
    await new Promise(requestAnimationFrame);
    [...app.shell.widgets('main')].filter(each => each.hasClass('knn-module')).forEach(makeRoom);
  }
}

export default [executor, course];
