/** Shows what `explore` outputs. The kernel draws; see `knncourse/notebook/sliders.py`. */

import { NotebookActions, NotebookPanel } from '@jupyterlab/notebook';
import { IRenderMime } from '@jupyterlab/rendermime';
import { Signal } from '@lumino/signaling';
import { Widget } from '@lumino/widgets';

import { Documents } from './documents';
import { onNewKernel } from './executor';

const MIME_TYPE = 'application/vnd.knncourse.sliders+json';

type Figure = { identity: string; sliders: { name: string; labels: string[]; chosen: string }[] };
type Output = IRenderMime.IMimeModel['data'];

export function addSliders(panel: NotebookPanel, documents: Documents): void {
  const newKernel = new Signal<NotebookPanel, void>(panel);
  onNewKernel(panel, () => newKernel.emit());
  const createRenderer = ({ sanitizer }: IRenderMime.IRendererOptions) => {
    const sliders = new Sliders(panel, documents, sanitizer);
    newKernel.connect(sliders.askIfAwake, sliders);
    return sliders;
  };
  // A lower rank is preferred, and ipywidgets has -10.
  panel.content.rendermime.addFactory({ safe: true, mimeTypes: [MIME_TYPE], createRenderer }, -20);
}

class Sliders extends Widget implements IRenderMime.IRenderer {
  private model!: IRenderMime.IMimeModel;
  private figure?: Figure;
  private isDrawing = false;
  private hasMoved = false;

  constructor(
    private panel: NotebookPanel,
    private documents: Documents,
    private sanitizer: IRenderMime.ISanitizer
  ) {
    super();
    this.addClass('knn-sliders');
    this.node.innerHTML = `<div class="knn-controls"></div>
      <p class="knn-asleep">This is a still picture. To wake its sliders, run this cell and those
      above it. <button>Run them now</button></p>
      <div class="knn-picture jp-RenderedHTMLCommon"></div>`;
    this.part<HTMLElement>('.knn-asleep button').onclick = () => this.wake();
  }

  async renderModel(model: IRenderMime.IMimeModel): Promise<void> {
    const before = this.figure;
    this.model = model;
    this.figure = model.data[MIME_TYPE] as Figure;
    this.part('.knn-picture').innerHTML = this.sanitizer.sanitize(`${model.data['text/html']}`);
    if (this.figure.identity !== before?.identity) {
      this.part('.knn-controls').replaceChildren(
        ...this.figure.sliders.map(each => this.row(each.name))
      );
      void this.askIfAwake();
    }
    this.showSettings();
  }

  async askIfAwake(): Promise<void> {
    await this.panel.sessionContext.ready;
    this.setAwake(!!(await this.ask(null)));
  }

  private row(name: string): HTMLElement {
    const row = document.createElement('div');
    row.innerHTML = '<output></output><input type="range"><button>‹</button><button>›</button>';
    const input = row.querySelector('input')!;
    input.ariaLabel = name;
    input.oninput = () => this.showLabels();
    input.onchange = () => this.draw();
    // Or the notebook would take the arrow keys and Enter as its shortcuts.
    for (const control of row.children) {
      control.setAttribute('data-lm-suppress-shortcuts', 'true');
    }
    row.querySelectorAll('button').forEach((button, isNext) => {
      button.title = button.ariaLabel = `${isNext ? 'Next' : 'Previous'} ${name}`;
      button.onclick = () => {
        input.stepUp(isNext ? 1 : -1);
        this.showLabels();
        void this.draw();
      };
    });
    return row;
  }

  private showSettings(): void {
    this.inputs.forEach((input, number) => {
      const { labels, chosen } = this.figure!.sliders[number];
      input.max = `${labels.length - 1}`;
      input.value = `${labels.includes(chosen) ? labels.indexOf(chosen) : input.max}`;
    });
    this.showLabels();
  }

  private showLabels(): void {
    Object.entries(this.settings).forEach(([name, label], number) => {
      this.inputs[number].ariaValueText = label;
      this.inputs[number].previousElementSibling!.textContent = `${name} = ${label}`;
    });
  }

  /** One drawing at a time. If the sliders move meanwhile, only their last position is shown. */
  private async draw(): Promise<void> {
    this.hasMoved = true;
    if (this.isDrawing) {
      return;
    }
    this.toggleClass('knn-drawing', (this.isDrawing = true));
    let output: Output | null = null;
    try {
      while (this.hasMoved) {
        this.hasMoved = false;
        await this.documents.synchronise(each => each.isModule);
        output = await this.ask(this.settings);
      }
      this.setAwake(!!output);
    } finally {
      this.toggleClass('knn-drawing', (this.isDrawing = false));
      if (output && !this.isDisposed) {
        this.model.setData({ data: { ...this.model.data, ...output } });
      }
      this.showSettings();
    }
  }

  private async ask(settings: Record<string, string> | null): Promise<Output | null> {
    const kernel = this.panel.sessionContext.session?.kernel;
    // The notebook may be anyone's, so its text enters the kernel only inside a string.
    const text = JSON.stringify(JSON.stringify([this.figure?.identity, settings]));
    const move = `__import__("sys").modules["knncourse.notebook.sliders"].move(${text})`;
    try {
      const request = { code: '', silent: true, stop_on_error: false, user_expressions: { move } };
      const { content } = (await kernel!.requestExecute(request).done) as any;
      if (content.status === 'aborted' || content.status === 'abort') {
        return this.ask(settings); // A cell before it in the queue failed.
      }
      const output = content.user_expressions.move.data['application/json'];
      return output[MIME_TYPE] ? output : null;
    } catch {
      return null; // There is no kernel, or one that has not run this lesson.
    }
  }

  private setAwake(isAwake: boolean): void {
    this.toggleClass('knn-is-asleep', !isAwake);
    this.part('.knn-controls')
      .querySelectorAll<HTMLInputElement>('input, button')
      .forEach(control => (control.disabled = !isAwake));
  }

  private wake(): void {
    const { content, sessionContext } = this.panel;
    const last = content.widgets.findIndex(cell => cell.node.contains(this.node));
    void NotebookActions.runCells(content, content.widgets.slice(0, last + 1), sessionContext);
  }

  private get inputs(): HTMLInputElement[] {
    return [...this.part('.knn-controls').querySelectorAll('input')];
  }

  private get settings(): Record<string, string> {
    const { sliders } = this.figure!;
    return Object.fromEntries(
      sliders.map((each, n) => [each.name, each.labels[+this.inputs[n].value]])
    );
  }

  private part<T extends Element>(selector: string): T {
    return this.node.querySelector<T>(selector)!;
  }
}
