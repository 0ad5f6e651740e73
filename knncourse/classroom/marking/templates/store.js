// Every change goes into the browser's storage at once. It stays there until `class mark` has
// taken it or, on an assistant's page, for good.

const $ = (id) => document.getElementById(id);
const answers = data.questions.flatMap((question) => question.answers);
const keyOf = (answer) => `knncourse ${answer.students[0]} ${answer.question} ${answer.digest}`;
const changes = new Map();
let marker = `${data.assistant || "the instructor"} ${Math.random().toString(36).slice(2)}`;
let sending, isInAFile = false;

function withStorage(action) {
  try {
    action(localStorage);
  } catch {
    if (data.assistant) $("notice").textContent =
      "This browser keeps nothing for this page, so save your marks as a file before you close it.";
  }
}

function recall() {
  withStorage((storage) => {
    marker = storage[`knncourse marker ${data.assistant}`] ??= marker;
    for (const answer of answers) {
      const change = JSON.parse(storage.getItem(keyOf(answer)));
      if (change) take(answer, change);
    }
  });
}

function take(answer, change) {
  changes.set(answer, change);
  Object.assign(answer, { mark: change.mark, is_outdated: false });
}

function keep(answer, mark) {
  const { students, question, digest, was } = answer;
  const change = { students, question, digest, was, mark, marker, time: Date.now() };
  take(answer, change);
  withStorage((storage) => storage.setItem(keyOf(answer), JSON.stringify(change)));
  isInAFile = false;
  sendSoon(150);
}

const asFile = () =>
  JSON.stringify({ format: data.format, lesson: data.lesson, marks: [...changes.values()] });

function download() {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([asFile()], { type: "application/json" }));
  link.download = `${data.lesson}-${data.assistant || "instructor"}-marks.json`;
  link.click();
  isInAFile = true;
  showStatus();
}

function sendSoon(milliseconds) {
  if (!data.assistant) sending ??= setTimeout(send, milliseconds);
  showStatus();
}

async function send() {
  const sent = new Map(changes);
  let pause = 0;
  try {
    const reply = await fetch(location.href, { method: "POST", body: asFile() });
    if (!reply.ok) throw { reason: await reply.text() };
    const { refused } = await reply.json();
    for (const [answer, change] of sent) {
      if (changes.get(answer) !== change) continue;
      changes.delete(answer);
      withStorage((storage) => storage.removeItem(keyOf(answer)));
    }
    if (refused.length) $("notice").textContent = `Not saved: ${refused[0]} Reload to see it.`;
    else if (!$("download").hidden) $("notice").textContent = "";
    $("download").hidden = true;
  } catch ({ reason = "`knncourse class mark` has stopped. Run it again." }) {
    $("notice").textContent = `${reason} Until then, this browser keeps your marks.`;
    $("download").hidden = false;
    pause = 2000;
  }
  sending = undefined;
  if (changes.size) sendSoon(pause);
  showStatus();
}

function showStatus() {
  const inBrowser = isInAFile ? "Send the file back" : "Kept in this browser";
  $("status").textContent = data.assistant
    ? (changes.size ? inBrowser : "")
    : (changes.size ? "Saving…" : "Saved");
}

addEventListener("pagehide", () => {
  if (changes.size && !data.assistant) navigator.sendBeacon(location.href, asFile());
});
