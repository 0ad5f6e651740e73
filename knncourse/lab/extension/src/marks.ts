/** Marks the lines that a check points at, until the code changes. */

import { StateEffect, StateField } from '@codemirror/state';
import { Decoration, DecorationSet, EditorView } from '@codemirror/view';
import { CodeMirrorEditor } from '@jupyterlab/codemirror';

const mark = Decoration.line({
  attributes: { class: 'knn-marked', title: 'The check points at this line' }
});
const setLines = StateEffect.define<number[]>();

const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(before, { docChanged, effects, newDoc }) {
    const lines: number[] | undefined = effects.find(effect => effect.is(setLines))?.value;
    if (!lines) {
      return docChanged ? Decoration.none : before;
    }
    const present = lines.filter(line => line >= 1 && line <= newDoc.lines);
    return Decoration.set(
      present.map(line => mark.range(newDoc.line(line).from)),
      true
    );
  },
  provide: field => EditorView.decorations.from(field)
});

export function markLines(editor: CodeMirrorEditor, lines: number[]): void {
  if (!editor.state.field(marks, false)) {
    editor.injectExtension(marks);
  }
  editor.editor.dispatch({ effects: setLines.of(lines) });
}
