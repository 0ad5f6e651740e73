/** The course panel. The server writes its HTML, and says what each button leads to. */

import { JupyterFrontEnd } from '@jupyterlab/application';
import { Dialog, showDialog } from '@jupyterlab/apputils';
import { IDocumentManager } from '@jupyterlab/docmanager';
import { IRenderMimeRegistry, MimeModel } from '@jupyterlab/rendermime';
import { LabIcon } from '@jupyterlab/ui-components';
import { Widget } from '@lumino/widgets';

import { Documents } from './documents';
import { goTo } from './places';
import { act, Action, Question, Reply } from './server';

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><g class="jp-icon3" fill="#616161">
  <path fill-rule="evenodd" d="M12 1a11 11 0 1 0 .01 0zm0 2a9 9 0 1 1-.01 0z"/><circle cx="12" cy="12" r="2.6"/>
  <circle cx="7" cy="9" r="1.6"/><circle cx="16" cy="7.5" r="1.6"/><circle cx="14" cy="17.5" r="1.6"/></g></svg>`;

export class CoursePanel extends Widget {
  root: string | null = null;
  chosen = '';
  private html = '';
  private pending = new Set<string>();
  private hint?: { name: string; widget: Widget };

  constructor(
    private app: JupyterFrontEnd,
    private manager: IDocumentManager,
    private rendermime: IRenderMimeRegistry,
    private documents: Documents
  ) {
    super();
    this.id = 'knn-panel';
    this.title.caption = 'Course';
    this.title.icon = new LabIcon({ name: 'knncourse:panel', svgstr: ICON });
    this.node.onclick = event => {
      documents.changed.emit();
      const button = (event.target as Element).closest<HTMLElement>('button[data-action]');
      if (button) {
        const action = { ...button.dataset } as Action;
        void ('upload' in action ? this.upload(action) : this.perform(action));
      }
    };
  }

  display(html: string): void {
    // A button that is replaced while it is held down gets no click.
    if (html !== this.html && !this.node.querySelector('button:active')) {
      const focused = this.node.contains(document.activeElement) && document.activeElement!.id;
      this.node.innerHTML = this.html = html;
      document.getElementById(focused || '')?.focus();
    }
    const slot = this.node.querySelector<HTMLElement>('.knn-hint');
    if (
      this.hint &&
      slot?.dataset.name === this.hint.name &&
      slot.firstChild !== this.hint.widget.node
    ) {
      slot.replaceChildren(this.hint.widget.node);
    }
  }

  async perform(action: Action): Promise<void> {
    const { root } = this;
    const key = JSON.stringify(action);
    if (root === null || this.pending.has(key)) {
      return;
    }
    let reply: Reply = {};
    this.pending.add(key);
    this.addClass('knn-busy');
    try {
      await this.documents.synchronise();
      reply = await act(root, action);
      await this.documents.synchronise();
      this.chosen = action.name ?? this.chosen;
      await this.follow(reply);
    } catch (error) {
      reply = { dialog: { title: 'That did not work', text: (error as Error).message, choices: [] } };
    } finally {
      this.pending.delete(key);
      this.toggleClass('knn-busy', this.pending.size > 0);
    }
    await (reply.dialog && this.ask(reply.dialog));
  }

  private async follow({ place, run, hint, download, command }: Reply): Promise<void> {
    if (hint) {
      this.hint?.widget.dispose();
      this.hint = { name: this.chosen, widget: await this.markdown(hint) };
    }
    this.documents.changed.emit();
    if (place) {
      await goTo(this.app.shell, this.manager, place, run);
    }
    if (download) {
      const href = await this.app.serviceManager.contents.getDownloadUrl(download);
      Object.assign(document.createElement('a'), { href, download: '' }).click();
    }
    if (command) {
      await this.app.commands.execute(command);
    }
  }

  private async ask({ title, text, choices }: Question): Promise<void> {
    const close = Dialog.cancelButton({ label: choices.length ? 'Cancel' : 'Close' });
    const buttons = [close, ...choices.map(({ label }) => Dialog.okButton({ label }))];
    const { button } = await showDialog({ title, body: await this.markdown(text), buttons });
    const choice = choices.find(({ label }) => button.accept && label === button.label);
    await (choice && this.perform(choice));
  }

  private upload(action: Action): void {
    const input = Object.assign(document.createElement('input'), { type: 'file', accept: '.zip' });
    const reader = new FileReader();
    reader.onload = () => this.perform({ ...action, upload: `${reader.result}`.split(',').pop() });
    input.onchange = () => reader.readAsDataURL(input.files![0]);
    input.click();
  }

  private async markdown(text: string): Promise<Widget> {
    const renderer = this.rendermime.createRenderer('text/markdown');
    await renderer.renderModel(new MimeModel({ data: { 'text/markdown': text } }));
    this.rendermime.latexTypesetter?.typeset(renderer.node);
    renderer.addClass('knn-text');
    return renderer;
  }
}
