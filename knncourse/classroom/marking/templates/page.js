// Shows one answer at a time, and turns keys and clicks into marks.

const BANK_KEYS = "qwertyuiop";
const lines = (text) => text.split("\n").map((line) => line.trim()).filter(Boolean);
const isMarked = (answer) => answer.mark.share !== null && !answer.is_outdated;
const rounded = (number) => Math.round(number * 100) / 100;
let answer, question, showsNames = data.shows_names;

function open(next) {
  answer = next;
  question = data.questions.find((each) => each.name === answer.question);
  // A comment keeps its key for as long as it is in use.
  const used = question.answers.flatMap((each) => lines(each.mark.comment));
  question.bank = [...new Set([...question.bank.filter((line) => used.includes(line)),
    ...question.comments, ...used])];
  // The only HTML in the data is what the course's renderer has made safe.
  $("question").innerHTML = question.text;
  $("guidance").innerHTML = question.guidance;
  $("model").innerHTML = question.model_answer;
  $("answer").innerHTML = answer.html;
  $("answer").scrollTop = 0;
  $("questions").value = question.name;
  $("points").textContent = $("score").max = question.points;
  document.activeElement.blur();
  show();
  fit();
}

function show() {
  const { share, ticks, comment } = answer.mark, done = question.answers.filter(isMarked).length;
  const place = `Answer ${question.answers.indexOf(answer) + 1} of ${question.answers.length}`;
  $("who").textContent = showsNames ? `${place}: ${answer.names}` : place;
  $("warning").textContent = answer.is_outdated
    ? "This answer has changed since it was marked. Enter keeps the mark."
    : "";
  Object.assign($("progress"), { max: question.answers.length, value: done });
  $("count").textContent = !answers.every(isMarked)
    ? `${done} of ${question.answers.length} marked`
    : `All marked. ${data.assistant ? "Save your marks as a file." : "You can close this page."}`;
  $("criteria").replaceChildren(...question.criteria.map((criterion, index) =>
    choice(index < 9 && index + 1, { innerHTML: criterion.html }, ticks[criterion.text],
      () => tick(index), rounded(criterion.share * question.points))));
  $("bank").replaceChildren(...question.bank.map((line, index) =>
    choice(BANK_KEYS[index]?.toUpperCase(), { textContent: line }, lines(comment).includes(line),
      () => reuse(line))));
  const score = share === null ? "" : rounded(share * question.points);
  if (document.activeElement !== $("score")) $("score").value = score;
  if (document.activeElement !== $("comment")) $("comment").value = comment;
}

function choice(key, content, isChosen, onclick, worth = "") {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const button = make("button", { onclick });
  button.setAttribute("aria-pressed", Boolean(isChosen));
  button.append(key ? make("kbd", { textContent: key }) : "", make("span", content), worth);
  return button;
}

function fit() {
  const pane = $("answer");
  for (let size = 17; size >= 12; size--) {
    pane.style.fontSize = `${size}px`;
    pane.style.setProperty("--picture-height", `${(size - 8) * 6}vh`);
    if (pane.scrollHeight <= pane.clientHeight) break;
  }
}

function change(parts) {
  keep(answer, { ...answer.mark, ...parts });
  show();
}

function meet(isMet) {
  const met = question.criteria.filter(isMet);
  const ticks = Object.fromEntries(question.criteria.map((each) => [each.text, met.includes(each)]));
  return { ticks, share: Math.min(1, met.reduce((sum, each) => sum + each.share, 0)) };
}

function tick(index) {
  change(meet((each, place) => Boolean(answer.mark.ticks[each.text]) !== (place === index)));
}

function give(points) {
  if (points >= 0 && points <= question.points) change({ share: points / question.points });
}

function adjust(by) {
  give(Math.max(0, Math.min(question.points, answer.mark.share * question.points + by)));
}

function reuse(line) {
  const now = lines(answer.mark.comment);
  const next = now.includes(line) ? now.filter((each) => each !== line) : [...now, line];
  change({ comment: next.join("\n\n") });
}

function next() {
  if (answer.is_outdated) change({});
  const place = answers.indexOf(answer);
  const ahead = [...answers.slice(place + 1), ...answers.slice(0, place)];
  open(ahead.find((each) => !isMarked(each)) ?? answer);
}

const step = (by) => open(answers[answers.indexOf(answer) + by] ?? answer);
const clear = () => change({ share: null, ticks: {} });
const readOn = (by) => $("answer").scrollBy(0, by * 0.9 * $("answer").clientHeight);

const buttons = {
  all: () => change({ ...meet(() => true), share: 1 }),
  none: () => change(meet(() => false)),
  names: () => { showsNames = !showsNames && !$("names").hidden; show(); },
  back: () => step(-1),
  forward: () => step(1),
  next,
  download,
};
const keys = {
  a: buttons.all, 0: buttons.none, n: buttons.names, enter: next, backspace: clear,
  arrowleft: buttons.back, arrowright: buttons.forward,
  "+": () => adjust(0.5), "=": () => adjust(0.5), "-": () => adjust(-0.5),
  c: () => $("comment").focus(),
  m: () => { $("score").focus(); $("score").select(); },
  " ": (event) => readOn(event.shiftKey ? -1 : 1),
};

function actionFor(key) {
  const line = key.length === 1 && question.bank[BANK_KEYS.indexOf(key)];
  if (line) return () => reuse(line);
  if (!/^[1-9]$/.test(key)) return keys[key];
  if (!question.criteria.length) return () => give(Number(key));
  return key <= question.criteria.length ? () => tick(key - 1) : undefined;
}

addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase(), focus = event.target;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (key === "escape") return focus.blur();
  const isTyping = focus.matches("input, textarea") && (key !== "enter" || event.shiftKey);
  const isPressing = focus.matches("button, a, select") && ["enter", " "].includes(key);
  const action = !isTyping && !isPressing && actionFor(key);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || key.startsWith("arrow")) action(event);
});
// A clicked button must not keep the focus, or Enter would press it again.
addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
addEventListener("resize", fit);
addEventListener("storage", () => { if (data.assistant) { recall(); show(); } });
$("answer").addEventListener("load", fit, true);
$("answer").onclick = (event) => event.target.closest("img")?.classList.toggle("whole");
$("comment").oninput = () => change({ comment: $("comment").value });
$("score").oninput = () => ($("score").value === "" ? clear() : give($("score").valueAsNumber));
$("score").onblur = () => {
  $("score").value = answer.mark.share === null ? "" : rounded(answer.mark.share * question.points);
};
$("questions").onchange = () => {
  const chosen = answers.filter((each) => each.question === $("questions").value);
  open(chosen.find((each) => !isMarked(each)) ?? chosen[0]);
};
for (const [id, onclick] of Object.entries(buttons)) $(id).onclick = onclick;

for (const each of data.questions) {
  each.bank = [];
  $("questions").add(new Option(each.name));
}
$("download").hidden = !data.assistant;
$("names").hidden = !answers[0].names;
recall();
open(answers.find((each) => !isMarked(each)) ?? answers[0]);
if (changes.size) sendSoon(0);
showStatus();
